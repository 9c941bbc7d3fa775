// The part of Reader that reads the parameters of admission policies.
#include <fmt/core.h>

#include "base/names.h"
#include "cluster/parameters.h"
#include "cluster/reader.h"
#include "view/admission_policies.h"

namespace usher::cluster {

std::optional<Gap> Reader::read_parameter(const ParameterName& name, const ReadScope& scope, const Visitor& visit) {
  const std::string version = name.api_version.substr(name.api_version.find('/') + 1);
  kube::Query query{.group = std::string(group_of(name.api_version)), .versions = {version}};
  std::string discovery = query.path(version);
  discovery.pop_back();
  const std::optional<Document> resources = fetch(discovery);
  bool is_namespaced = false;
  for (const Value& resource : (resources ? resources->root() : Value::absent())["resources"].items()) {
    if (resource["kind"].text() != name.kind || resource["name"].text().find('/') != std::string_view::npos) continue;
    query.resource = resource["name"].text();
    is_namespaced = resource["namespaced"].is_true();
  }
  if (query.resource.empty()) return std::nullopt;

  if (!name.name.empty()) query.field_selector = "metadata.name=" + name.name;
  const bool may_be_anywhere = is_namespaced && name.namespace_name.empty();
  if (may_be_anywhere && scope.prefers_all && !list(query, [] {}, visit)) return std::nullopt;
  std::optional<Gap> gap;
  for (const std::string& home :
       may_be_anywhere ? scope.namespaces : std::vector{is_namespaced ? name.namespace_name : ""}) {
    query.namespace_name = home;
    if (name.name.empty()) {
      if (std::optional<Gap> refusal = list(query, [] {}, visit)) gap = std::move(refusal);
    } else if (const std::optional<Document> object = fetch(query.path(version, name.name))) {
      visit(object->root());
    }
  }
  return gap;
}

void Reader::read_parameters(Store& store, std::vector<Gap>& gaps, const ReadScope& scope, const Visitor& visit) {
  for (const ParameterName& name : parameter_names(store)) {
    const std::string what = printable(fmt::format("{} {}, the parameter of an admission policy", name.kind,
                                                   name.name.empty() ? "objects" : name.name));
    try {
      const std::optional<Gap> gap = read_parameter(name, scope, [&](const Value& object) {
        store.put(PolicyParameter::kCollection, object);
        visit(object);
      });
      if (gap) gaps.push_back({what, gap->cause, gap->status});
    } catch (const kube::ApiError& error) {
      if (error.status != kube::kForbidden) throw;
      gaps.push_back({what, error.what(), error.status});
    }
  }
}

}  // namespace usher::cluster
