#include "cluster/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "base/json.h"
#include "cluster/definitions.h"
#include "cluster/pools/daemon_set.h"
#include "cluster/queries.h"
#include "view/admission_policies.h"
#include "view/custom_resource_definition.h"

namespace usher::cluster {

std::optional<Gap> yunikorn_gap(Store& store) {
  const std::string& problem = store.yunikorn_problem();
  if (problem.empty()) return std::nullopt;
  return Gap{"yunikorn-configs", problem};
}

Reader::Reader(SourceOptions options)
    : options_(std::move(options)), client_(connection_config(options_), kube::Caller::kCommand), session_(client_) {}

std::optional<Gap> Reader::list(const kube::Query& query, const std::function<void()>& begin, const Visitor& visit) {
  const std::string resource = query.group.empty() ? query.resource : fmt::format("{}.{}", query.resource, query.group);
  std::size_t count = 0;
  const auto start = [&] {
    count = 0;
    if (progress) progress(resource, count);
    begin();
  };
  const auto each = [&](const Value& object) {
    visit(object);
    if (++count % 100 == 0 && progress) progress(resource, count);
  };
  try {
    kube::list(session_, query, start, each);
    return std::nullopt;
  } catch (const kube::ApiError& error) {
    if (error.status == kube::kForbidden || error.status == kube::kNotFound) {
      return Gap{resource, error.what(), error.status};
    }
    throw std::runtime_error(fmt::format("cannot read {}: {}", resource, error.what()));
  } catch (const kube::Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", resource, error.what()));
  }
}

// A cluster may have hundreds of megabytes of CRDs, so this lists their names, and gets only those that count.
std::optional<Gap> Reader::read_definitions(const std::function<void()>& begin, const Visitor& visit) {
  kube::Query query = query_for(CustomResourceDefinition::kCollection, options_);
  query.detail = kube::Detail::kMetadataOnly;
  std::set<std::string> names;
  std::optional<Gap> gap = list(query, begin, [&](const Value& object) {
    const std::string_view name = object.at("metadata.name").text();
    if (defines_judged_kind(name)) names.emplace(name);
  });
  query.detail = kube::Detail::kWhole;
  for (const std::string& name : names) {
    // The right to list does not bring the right to get.
    query.field_selector = "metadata.name=" + name;
    if (!gap) gap = list(query, [] {}, visit);
  }
  return gap;
}

std::optional<Gap> Reader::read_collection(const Collection& collection, const ReadScope& scope,
                                           const std::function<void()>& begin, const Visitor& visit) {
  if (&collection == &CustomResourceDefinition::kCollection) return read_definitions(begin, visit);
  kube::Query query = query_for(collection, options_);
  const bool namespaced = collection.scope == Collection::Scope::kNamespace;
  const auto lacks_group = [&] {
    try {
      return versions_of(query.group).empty();
    } catch (const kube::ApiError&) {
      return false;
    }
  };
  std::optional<Gap> gap;
  if (!namespaced || collection.matters_in_all_namespaces || (scope.prefers_all && !collection.names_only)) {
    gap = list(query, begin, visit);
    // Few users may list all DaemonSets, and no verdict needs them.
    if (gap && &collection == &DaemonSetRecord::kCollection) return Gap();
    // The API server refuses a user before it looks whether it has such a resource.
    if (gap && !gap->absent() && lacks_group()) gap->status = kube::kNotFound;
    if (!gap || gap->absent() || collection.matters_in_all_namespaces) return gap;
  }
  std::vector<std::string> read_in;
  for (const std::string& namespace_name : scope.namespaces) {
    if (namespaced) {
      query.namespace_name = namespace_name;
      std::optional<Gap> refusal = list(query, [] {}, visit);
      refusal ? void(gap = std::move(refusal)) : read_in.push_back(namespace_name);
    } else if (&collection == &Namespace::kCollection) {
      // A role in a namespace lets its holder read that Namespace object, but not list the others.
      try {
        visit(parse_json(session_.get(query.path("v1", namespace_name))).root());
        read_in = {""};
      } catch (const kube::ApiError& error) {
        if (error.status != kube::kForbidden && error.status != kube::kNotFound) throw;
      }
    }
  }
  // Where all that was asked for could be read, the gap has no cause.
  if (!gap || (!read_in.empty() && read_in.size() == (namespaced ? scope.namespaces.size() : 1))) gap.emplace();
  gap->read_in = std::move(read_in);
  return gap;
}

Store Reader::read_store(std::vector<Gap>& gaps, const ReadScope& scope,
                         const std::function<void(const Collection&, const Value*)>& visit) {
  Store store;
  store.set_live();
  bool read_anything = false;
  for (const Collection* collection : collections()) {
    if (collection->names_only && !scope.with_names) continue;
    const auto begin = [&] {
      store.mark(*collection);
      if (visit) visit(*collection, nullptr);
    };
    std::optional<Gap> gap = read_collection(*collection, scope, begin, [&](const Value& object) {
      store.put(*collection, object);
      if (visit) visit(*collection, &object);
    });
    store.sweep(*collection);
    store.set_known(*collection, !gap);
    read_anything = read_anything || !gap || !gap->read_in.empty();
    if (!gap) continue;
    // Every cluster has namespaces, so what answers is no API server.
    if (gap->absent() && collection == &Namespace::kCollection) {
      throw std::runtime_error(fmt::format("cannot read {}: {}", client_.config().server.text(), gap->cause));
    }
    for (const std::string& namespace_name : gap->read_in) store.set_known_in(*collection, namespace_name);
    gap->resource = collection->name;
    gaps.push_back(std::move(*gap));
  }
  if (!read_anything && !scope.may_be_empty)
    throw std::runtime_error("nothing of the cluster could be read: " + gaps.back().cause);
  read_parameters(store, gaps, scope, [&](const Value& object) {
    if (visit) visit(PolicyParameter::kCollection, &object);
  });
  if (std::optional<Gap> gap = yunikorn_gap(store)) gaps.push_back(std::move(*gap));
  return store;
}

std::optional<Document> Reader::fetch(const std::string& target) {
  try {
    return parse_json(session_.get(target));
  } catch (const kube::ApiError& error) {
    if (error.status != kube::kNotFound) throw;
    return std::nullopt;
  }
}

std::vector<std::string> Reader::versions_of(const std::string& group) {
  if (group.empty()) return {"v1"};
  if (!groups_) groups_ = parse_json(session_.get("/apis"));
  std::vector<std::string> versions;
  for (const Value& entry : groups_->root()["groups"].items()) {
    if (entry["name"].string() != group) continue;
    // They come in order of preference.
    for (const Value& version : entry["versions"].items()) versions.emplace_back(version["version"].string());
  }
  return versions;
}

kube::Query Reader::query_of(const Kind& kind, const std::string& namespace_name) {
  return {.group = kind.group,
          .versions = versions_of(kind.group),
          .resource = kind.resource,
          .namespace_name = namespace_name,
          .page_size = 250};
}

std::vector<std::string> Reader::short_names_of(const Kind& kind) {
  std::vector<std::string> names;
  for (const std::string& version : versions_of(kind.group)) {
    std::string path = kube::Query{.group = kind.group}.path(version);
    path.pop_back();
    const std::optional<Document> resources = fetch(path);
    if (!resources) continue;
    for (const Value& resource : resources->root()["resources"].items()) {
      if (resource["name"].string() != kind.resource) continue;
      for (const Value& name : resource["shortNames"].items()) names.emplace_back(name.string());
    }
  }
  return names;
}

std::optional<Document> Reader::get(const Kind& kind, const std::string& namespace_name, const std::string& name) {
  const kube::Query query = query_of(kind, namespace_name);
  for (const std::string& version : query.versions) {
    if (std::optional<Document> object = fetch(query.path(version, name))) return object;
  }
  return std::nullopt;
}

}  // namespace usher::cluster
