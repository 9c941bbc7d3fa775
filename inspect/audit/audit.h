#pragma once

#include <deque>
#include <map>

#include "inspect/live/installed_policy.h"
#include "inspect/stuck/diagnosis.h"

namespace usher::inspect::audit {

// A workload or one of Kueue's objects, with what the rules say of it.
struct Judged {
  const Kind* kind = nullptr;
  const stuck::Member* member = nullptr;  // null for one of Kueue's objects
  Decision decision;
  std::optional<Decision> after_change;       // where a change is tried, and makes a difference
  std::optional<stuck::Diagnosis> diagnosis;  // where it is stuck or waits
  Patch patch;                                // that it would get if it were created now
  std::vector<std::string> notices;
  std::vector<std::string> waivers;
};

// What --with and --without say.
struct Change {
  std::vector<std::string> files;
  std::vector<std::string> removals;

  bool is_given() const { return !files.empty() || !removals.empty(); }
};

struct Audit {
  std::string namespace_name;  // empty: all
  live::ChosenPolicy policy;
  stuck::Inventory inventory;
  std::vector<Judged> objects;
  std::size_t workloads = 0;
  std::vector<cluster::Gap> gaps;
  stuck::Seconds now = 0;

  // Of workloads.
  std::int64_t count(Verdict verdict) const;
};

void run_audit(cluster::Reader& reader, const Change& change, Audit& audit);

// Makes the change in the store, and returns the objects that it adds or replaces. Throws std::runtime_error if a part
// of it would change nothing that usher reads.
std::vector<Document> apply_change(const Change& change, std::string_view namespace_name, cluster::Store& store);

std::string audit_text(const Audit& audit);
Json audit_json(const Audit& audit);
std::string changes_text(const Audit& audit);
Json changes_json(const Audit& audit);
bool gets_worse(const Judged& object);

}  // namespace usher::inspect::audit
