#pragma once

#include "validators/subject.h"

namespace usher::validators {

// Calls `visit` with each `labels`, `annotations` and `nodeSelector` that the workload has.
template <class Visit>
void for_each_string_map(const Subject& subject, Visit visit) {
  const auto visit_both = [&](const StringMap& map) {
    if (map.node->is_set()) visit(*map.node);
    if (map.underlay->is_set()) visit(*map.underlay);
  };
  for (const Metadata* metadata : subject.all_metadata()) {
    // The labels that a Job inherits are visited with its pod template.
    if (metadata->level == Metadata::Level::kPod) {
      visit_both(metadata->labels);
    } else if (metadata->labels.node->is_set()) {
      visit(*metadata->labels.node);
    }
    visit_both(metadata->annotations);
  }
  const Value* shared = nullptr;
  for (const PodSet& pods : subject.workload.pod_sets) {
    StringMap selector = pods.node_selector;
    if (selector.underlay == shared) selector.underlay = &Value::absent();
    shared = pods.node_selector.underlay;
    visit_both(selector);
  }
}

// "label", "annotation" or "nodeSelector entry".
inline std::string_view entry_noun(const Value& map) {
  if (map.key() == "labels") return "label";
  return map.key() == "annotations" ? "annotation" : "nodeSelector entry";
}

inline std::string_view type_noun(const Value& node) {
  switch (node.type()) {
    case Type::kBoolean: return "a boolean";
    case Type::kNumber: return "a number";
    case Type::kString: return "a string";
    case Type::kArray: return "a list";
    case Type::kObject: return "a map";
    default: return "null";
  }
}

}  // namespace usher::validators
