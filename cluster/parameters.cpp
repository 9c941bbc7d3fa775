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

bool put_if_parameter(Store& store, const Value& object, const std::vector<ParameterName>& names,
                      std::string_view namespace_name) {
  const std::string_view kind = object["kind"].text();
  const bool is_named = std::ranges::any_of(names, [&](const ParameterName& name) {
    return kind == name.kind && object["apiVersion"].text() == name.api_version &&
           (name.name.empty() || object.at("metadata.name").text() == name.name);
  });
  // An object of another kind that names no namespace is taken to have none.
  if (is_named)
    store.put(PolicyParameter::kCollection, object, kind == PolicyParameter::kCollection.kind ? namespace_name : "");
  return is_named;
}

Document cut_down_parameter(const Value& object) {
  Document out;
  Value& root = out.add(nullptr, {}, Type::kObject);
  for (const Value& field : object.members()) {
    if (field.key() != "metadata") out.copy(&root, field.key(), field);
  }
  Value& metadata = out.add(&root, "metadata", Type::kObject);
  for (const Value& field : object["metadata"].members()) {
    if (field.key() != "managedFields" && field.key() != "resourceVersion") out.copy(&metadata, field.key(), field);
  }
  return out;
}

}  // namespace usher::cluster
