#pragma once

#include "validators/subject.h"

namespace usher::validators {

// Calls `visit` with each `labels`, `annotations` and `nodeSelector` that the workload has.
template <class Visit>
void for_each_string_map(const Subject& subject, Visit visit) {
  const auto visit_both = [&](const model::StringMap& map) {
    if (map.node->is_set()) visit(*map.node);
    if (map.underlay->is_set()) visit(*map.underlay);
  };
  for (const model::Metadata* metadata : subject.all_metadata()) {
    // The labels that a Job inherits are visited with its pod template.
    if (metadata->level == model::Metadata::Level::kPod) {
      visit_both(metadata->labels);
    } else if (metadata->labels.node->is_set()) {
      visit(*metadata->labels.node);
    }
    visit_both(metadata->annotations);
  }
  const model::Value* shared = nullptr;
  for (const model::PodSet& pods : subject.workload.pod_sets) {
    model::StringMap selector = pods.node_selector;
    if (selector.underlay == shared) selector.underlay = &model::Value::absent();
    shared = pods.node_selector.underlay;
    visit_both(selector);
  }
}

// "label", "annotation" or "nodeSelector entry".
inline std::string_view entry_noun(const model::Value& map) {
  if (map.key() == "labels") return "label";
  return map.key() == "annotations" ? "annotation" : "nodeSelector entry";
}

inline std::string_view type_noun(const model::Value& node) {
  switch (node.type()) {
    case model::Type::kBoolean: return "a boolean";
    case model::Type::kNumber: return "a number";
    case model::Type::kString: return "a string";
    case model::Type::kArray: return "a list";
    case model::Type::kObject: return "a map";
    default: return "null";
  }
}

}  // namespace usher::validators
