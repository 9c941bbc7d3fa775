#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/selectors.h"
#include "cel/program.h"
#include "view/collection.h"

// The records of ValidatingAdmissionPolicies, their bindings and their parameters.
namespace usher {

// The requests that a policy or a binding is for.
struct ResourceMatch {
  // Only the rules that can match the creation of an object in a namespace are kept.
  struct Rule {
    std::vector<std::string> groups;
    std::vector<std::string> versions;
    std::vector<std::string> resources;
    std::vector<std::string> names;
  };

  std::vector<Requirement> namespace_selector;
  std::vector<Requirement> object_selector;
  bool has_rules = false;
  std::vector<Rule> rules;
  std::vector<Rule> exclusions;
};

struct AdmissionPolicy {
  static constexpr Collection kCollection{
      .name = "validatingadmissionpolicies",
      .group = "admissionregistration.k8s.io",
      .versions = "v1",
      .kind = "ValidatingAdmissionPolicy",
      .resource = "validatingadmissionpolicies",
      .fields =
          "spec(paramKind matchConstraints matchConditions variables validations(expression message messageExpression) "
          "failurePolicy)",
      .purpose = "what the cluster will refuse in a workload's pods and Jobs"};
  static AdmissionPolicy read(const Value& object);

  // The variables of each expression, in this order.
  enum Variable { kObject, kOldObject, kRequest, kParams, kNamespaceObject, kVariables, kVariableCount };

  struct Validation {
    cel::Program expression;
    std::string message;
    cel::Program message_expression;
  };

  std::string parameter_api_version;
  std::string parameter_kind;  // empty if it takes no parameter
  ResourceMatch match;
  std::vector<cel::Program> conditions;
  std::vector<std::pair<std::string, cel::Program>> variables;
  std::vector<Validation> validations;
  bool ignores_errors = false;
  // Its answer may depend on who asks.
  bool reads_user = false;
  bool reads_request = false;
  bool reads_namespace = false;
};

struct AdmissionPolicyBinding {
  static constexpr Collection kCollection{.name = "validatingadmissionpolicybindings",
                                          .group = "admissionregistration.k8s.io",
                                          .versions = "v1",
                                          .kind = "ValidatingAdmissionPolicyBinding",
                                          .resource = "validatingadmissionpolicybindings",
                                          .fields = "spec(policyName paramRef matchResources validationActions)",
                                          .purpose = "where an admission policy is in force"};
  static AdmissionPolicyBinding read(const Value& object);

  struct ParameterReference {
    std::string name;            // empty: `selector` chooses
    std::string namespace_name;  // empty: that of the object
    std::vector<Requirement> selector;
    bool is_required = false;
  };

  std::string policy;
  ResourceMatch match;
  std::optional<ParameterReference> parameter;
  bool denies = false;
  bool warns = false;
};

// An object of any kind that a binding names. One that is not in a view is unknown, not missing.
// The description is a ConfigMap's, since that is the one kind which the webhook reads.
struct PolicyParameter {
  static constexpr Collection kCollection{.name = "policy-parameters",
                                          .versions = "v1",
                                          .kind = "ConfigMap",
                                          .resource = "configmaps",
                                          .scope = Collection::Scope::kNamespace};
  static PolicyParameter read(const Value& object);
  // The name under which it is stored. A ConfigMap has its own.
  static std::string key_of(std::string_view api_version, std::string_view kind, std::string_view name);

  Document object;
};

}  // namespace usher
