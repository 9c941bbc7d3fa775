#include "cluster/parameters.h"

#include <algorithm>
#include <set>

#include "view/admission_policies.h"

namespace usher::cluster {

std::vector<ParameterName> parameter_names(const Store& store) {
  std::set<ParameterName> names;
  const Known<AdmissionPolicyBinding> bindings = store.get<AdmissionPolicyBinding>();
  for (const auto& [name, binding] : bindings.all()) {
    const AdmissionPolicy* policy = store.get<AdmissionPolicy>().find(binding->policy);
    if (policy == nullptr || !binding->parameter || policy->parameter_kind.empty() ||
        policy->parameter_kind == "Secret")
      continue;
    if (policy->match.rules.empty() || (!binding->denies && !binding->warns)) continue;
    names.insert({policy->parameter_api_version, policy->parameter_kind, binding->parameter->namespace_name,
                  binding->parameter->name});
  }
  return {names.begin(), names.end()};
}

bool is_parameter(const Value& object, const std::vector<ParameterName>& names) {
  return std::ranges::any_of(names, [&](const ParameterName& name) {
    return object["kind"].text() == name.kind && object["apiVersion"].text() == name.api_version &&
           (name.name.empty() || object.at("metadata.name").text() == name.name);
  });
}

}  // namespace usher::cluster
