#pragma once

#include <string>
#include <vector>

#include "workload/workload.h"

namespace usher::validators {

// An entry that usher adds to a pod template.
struct Addition {
  bool in_node_selector = false;  // else among the annotations
  std::string key;
  std::string value;

  const StringMap& map_in(const PodSet& pods) const {
    return in_node_selector ? pods.node_selector : pods.metadata.annotations;
  }
  bool stands_in(const PodSet& pods) const { return map_in(pods)[key].string() == value; }
  bool operator==(const Addition&) const = default;
};

// One list for each pod set.
using Additions = std::vector<std::vector<Addition>>;

// The annotation usher.internal/patched remembers them, so that a later update can tell them from what the user wrote.
// It reads "0:nodeSelector:KEY=VALUE,1:annotations:KEY=VALUE", each number being a pod set's position.
std::string to_record(const Additions& additions);
// All that the record lists, whether or not the object still holds them.
Additions listed_additions(const Workload& workload);

// Those of the record that the object really holds.
Additions recorded_additions(const Workload& workload);

// The object as its author wrote it. It shares the strings of the original.
Document without(const Workload& workload, const Additions& additions);

}  // namespace usher::validators
