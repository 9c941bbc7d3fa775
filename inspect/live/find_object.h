#pragma once

#include <string>
#include <vector>

#include "inspect/live/api.h"
#include "policy/policy.h"

namespace usher::inspect::live {

struct Found {
  const Kind* kind = nullptr;
  Document object;

  // Job ml/train
  std::string title() const;
};

// An object and its owners, up to the one that usher judges, which is last.
struct Lineage {
  std::vector<Found> objects;
  std::string note;  // why it stops short of an owner, if it does
};

// Kueue's Workload, which usher does not judge, but reads and follows to its owner.
const Kind& kueue_workload_kind();

// `kind` is spelt in any of kubectl's ways. Throws std::runtime_error if there is no such kind or object.
Lineage find_object(Api& api, const Policy& policy, const std::string& kind, const std::string& namespace_name,
                    const std::string& name);

}  // namespace usher::inspect::live
