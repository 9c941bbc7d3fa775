#pragma once

#include <map>

#include "inspect/audit/waivers.h"
#include "inspect/live/installed_policy.h"
#include "inspect/stuck/situation.h"

// `usher audit`: what the rules say of each workload in a cluster, and what has become of it.
namespace usher::inspect::audit {

// A workload or one of Kueue's objects, with what the rules say of it.
struct Judged {
  const Kind* kind = nullptr;
  const stuck::Member* member = nullptr;  // null for one of Kueue's objects
  std::string api_version;
  std::string uid;
  Decision decision;
  std::optional<Decision> after_change;       // where a change is tried, and makes a difference
  std::optional<stuck::Situation> situation;  // where it is stuck or waits
  Patch patch;                                // that it would get if it were created now
  std::vector<std::string> notices;
  std::vector<std::string> waivers;

  // Job ml/train
  std::string title() const;
};

// What --with and --without say.
struct Change {
  std::vector<std::string> files;
  std::vector<std::string> removals;

  bool is_given() const { return !files.empty() || !removals.empty(); }
};

struct Audit {
  enum class Purpose {
    kFindings,
    kChange,
    kReadiness,  // finished work is judged too
  };

  // The caller sets these.
  std::string namespace_name;  // empty: all
  live::ChosenPolicy policy;
  Purpose purpose = Purpose::kFindings;
  Change change;
  stuck::Seconds now = 0;

  cluster::ViewPointer view;
  stuck::Inventory inventory;
  std::map<std::string_view, Kind> kueue_kinds;
  std::vector<Judged> objects;  // the workloads, and then Kueue's objects that have findings
  std::size_t workloads = 0;
  std::vector<StaleWaiver> stale_waivers;
  std::vector<cluster::Gap> gaps;

  // Of workloads.
  std::int64_t count(Verdict verdict) const;
  // Whether something would be refused or, where a change is tried, gets worse.
  bool has_failures() const;
};

void run_audit(live::Api& api, Audit& audit);

// Makes the change in the store, and returns the objects that it adds or replaces. Throws std::runtime_error if a part
// of it would change nothing that usher reads.
std::vector<Document> apply_change(const Change& change, std::string_view namespace_name, cluster::Store& store);
bool gets_worse(const Judged& object);

}  // namespace usher::inspect::audit
