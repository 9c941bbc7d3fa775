#pragma once

#include <optional>
#include <string_view>

#include "base/user.h"
#include "base/value.h"
#include "policy/policy.h"
#include "validators/rule_set.h"
#include "validators/schema.h"
#include "view/cluster_view.h"

namespace usher::validators {

class DryRunner;
class PodGroups;

// The way by which an object comes to usher.
enum class Door {
  kFile,      // both webhooks at once, for an object that has not been sent
  kMutate,    // patches, and only the faults that would never reach kValidate
  kValidate,  // the final object; no patch
  kStored,    // an object that is in the cluster already; no patch
};

enum class Operation { kCreate, kUpdate, kDelete, kConnect };

struct Request {
  Door door = Door::kFile;
  Operation operation = Operation::kCreate;
  const Value* object = &Value::absent();
  const Value* old_object = &Value::absent();
  std::string_view namespace_name = "default";  // for an object that names no namespace
  std::string_view subresource;
  const Kind* kind = nullptr;  // to judge it as; null for the kind that it names
  const User* user = nullptr;  // null if unknown
  // The text is a template: a value with a placeholder is unknown.
  bool has_placeholders = false;
  // It is a kustomize patch, or a template that will gain whole lines.
  bool is_partial = false;
  // Without this, findings come with the rules' own hints, and no remedy is tried.
  bool wants_advice = true;
};

struct Context {
  const Policy& policy;
  const ClusterView& cluster;
  // False after the API server was asked about Decision::rests_on and did not answer. The view then denies nothing.
  bool view_is_fresh = true;
  const PodGroups* pod_groups = nullptr;
  // Only the rules on who may use which queue and label run. They need little of the object, and little time.
  bool only_access = false;
  // The name that the client of a request gives itself, such as "helm" or "kubectl-create".
  std::string_view field_manager;
  // Whether the admission plugin ExtendedResourceToleration ran on the last Pod that could show it.
  std::optional<bool> toleration_plugin_ran;
  // Null unless a command may submit pods to the cluster as dry runs.
  const DryRunner* dry_runner = nullptr;
  RuleSet rules{policy};
  Schema schema{cluster};
};

}  // namespace usher::validators
