#pragma once

#include <string_view>
#include <vector>

#include "base/value.h"

// What a TrainJob's description and its checks share.
namespace usher {

// The usual name of the replicated job that trains, and the name of its main container.
inline constexpr std::string_view kTrainerName = "node";

// A part of a pod template that a TrainJob lays over one of its runtime's replicated jobs.
struct RuntimePatch {
  const Value* job_name;
  const Value* pod_template;

  // Trainer 2.0 has the fields of a pod spec directly in the override.
  bool is_flat() const { return pod_template->exists() && pod_template->parent()->key() == "podSpecOverrides"; }
  const Value& pod_spec() const { return is_flat() ? *pod_template : (*pod_template)["spec"]; }
};

// In the order in which they apply, in the form of any release.
std::vector<RuntimePatch> runtime_patches(const Value& train_job);

}  // namespace usher
