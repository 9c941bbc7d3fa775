#include "view/admission_policies.h"

#include <algorithm>

#include "base/names.h"
#include "cel/paths.h"

namespace usher {
namespace {

std::vector<ResourceMatch::Rule> read_resource_rules(const Value& list) {
  std::vector<ResourceMatch::Rule> rules;
  for (const Value& rule : list.items()) {
    const std::vector<std::string> operations = strings_of(rule["operations"]);
    if ((!contains(operations, "CREATE") && !contains(operations, "*")) || rule["scope"].text() == "Cluster") continue;
    rules.push_back({strings_of(rule["apiGroups"]), strings_of(rule["apiVersions"]), strings_of(rule["resources"]),
                     strings_of(rule["resourceNames"])});
    // "pods/*" stands for pods too, and not only for their subresources.
    for (std::string& resource : rules.back().resources) {
      if (resource.ends_with("/*")) resource.resize(resource.size() - 2);
    }
  }
  return rules;
}

ResourceMatch read_resource_match(const Value& match) {
  return {read_label_selector(match["namespaceSelector"]), read_label_selector(match["objectSelector"]),
          match["resourceRules"].size() > 0, read_resource_rules(match["resourceRules"]),
          read_resource_rules(match["excludeResourceRules"])};
}

}  // namespace

AdmissionPolicy AdmissionPolicy::read(const Value& object) {
  const Value& spec = object["spec"];
  AdmissionPolicy policy{.parameter_api_version = std::string(spec.at("paramKind.apiVersion").text()),
                         .parameter_kind = std::string(spec.at("paramKind.kind").text()),
                         .match = read_resource_match(spec["matchConstraints"]),
                         .ignores_errors = spec["failurePolicy"].text() == "Ignore"};
  const auto compile = [&](const Value& text) {
    constexpr std::string_view kNames[] = {"object", "oldObject", "request", "params", "namespaceObject", "variables"};
    if (!text.is_set()) return cel::Program();
    cel::Program program = cel::Program::compile_stored(text.text(), kNames);
    const auto is_user = [](const cel::Path& path) { return path.empty() || path[0].empty() || path[0] == "userInfo"; };
    policy.reads_user |= std::ranges::any_of(cel::paths_read(program, kRequest), is_user) ||
                         text.text().find("authorizer") != std::string_view::npos;
    policy.reads_request |= !cel::paths_read(program, kRequest).empty();
    policy.reads_namespace |= !cel::paths_read(program, kNamespaceObject).empty();
    return program;
  };
  for (const Value& condition : spec["matchConditions"].items())
    policy.conditions.push_back(compile(condition["expression"]));
  for (const Value& variable : spec["variables"].items())
    policy.variables.emplace_back(variable["name"].text(), compile(variable["expression"]));
  for (const Value& validation : spec["validations"].items()) {
    policy.validations.push_back({compile(validation["expression"]), std::string(trim(validation["message"].text())),
                                  compile(validation["messageExpression"])});
  }
  return policy;
}

AdmissionPolicyBinding AdmissionPolicyBinding::read(const Value& object) {
  const Value& spec = object["spec"];
  const std::vector<std::string> actions = strings_of(spec["validationActions"]);
  AdmissionPolicyBinding binding{.policy = std::string(spec["policyName"].text()),
                                 .match = read_resource_match(spec["matchResources"]),
                                 .denies = contains(actions, "Deny"),
                                 .warns = contains(actions, "Warn")};
  if (const Value& reference = spec["paramRef"]; reference.is_object()) {
    binding.parameter = {std::string(reference["name"].text()), std::string(reference["namespace"].text()),
                         read_label_selector(reference["selector"]),
                         reference["parameterNotFoundAction"].text() == "Deny"};
  }
  return binding;
}

PolicyParameter PolicyParameter::read(const Value& object) {
  PolicyParameter parameter;
  parameter.object.copy(nullptr, {}, object);
  return parameter;
}

std::string PolicyParameter::key_of(std::string_view api_version, std::string_view kind, std::string_view name) {
  std::string key(name);
  if (api_version != "v1" || kind != kCollection.kind)
    key.append("/").append(kind).append(".").append(group_of(api_version));
  return key;
}

}  // namespace usher
