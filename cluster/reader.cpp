#include "cluster/reader.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "cluster/queries.h"
#include "model/json.h"

namespace usher::cluster {
namespace {

std::string api_version_of(std::string_view group, std::string_view version) {
  return group.empty() ? std::string(version) : fmt::format("{}/{}", group, version);
}

// The items of a list of a built-in kind do not say what they are.
void add_type(std::string& json, std::string_view api_version, std::string_view kind) {
  std::string head = "{\"apiVersion\":";
  model::append_json_string(head, api_version);
  head += ",\"kind\":";
  model::append_json_string(head, kind);
  json.replace(0, 1, json.size() > 2 ? head + "," : head);
}

}  // namespace

std::optional<Gap> yunikorn_gap(Store& store) {
  const std::string& problem = store.yunikorn_problem();
  if (problem.empty()) return std::nullopt;
  return Gap{std::string(info(Collection::kYuniKornConfigs).name), problem};
}

Reader::Reader(SourceOptions options)
    : options_(std::move(options)),
      client_(connection_config(options_), isatty(STDIN_FILENO) == 1),
      session_(client_) {}

std::optional<Gap> Reader::list(const kube::Query& query, std::string_view kind, const std::function<void()>& begin,
                                const Visitor& visit) {
  const std::string resource = query.group.empty() ? query.resource : fmt::format("{}.{}", query.resource, query.group);
  model::JsonReader reader;
  std::size_t count = 0;
  const auto start = [&] {
    count = 0;
    if (progress) progress(resource, count);
    begin();
  };
  const auto each = [&](std::string& json) {
    const model::Value* object = &reader.read(json);
    if (object->is_object() && !(*object)["kind"].exists()) {
      add_type(json, api_version_of(query.group, query.versions.front()), kind);
      object = &reader.read(json);
    }
    visit(*object);
    if (++count % 100 == 0 && progress) progress(resource, count);
  };
  try {
    kube::list(session_, query, start, each);
    return std::nullopt;
  } catch (const kube::ApiError& error) {
    if (error.status == kube::kUnauthorized) throw;
    return Gap{resource, error.what(), error.status};
  } catch (const kube::Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    return Gap{resource, error.what()};
  }
}

std::optional<Gap> Reader::list(Collection collection, const std::function<void()>& begin, const Visitor& visit,
                                const std::string& namespace_name) {
  kube::Query query = query_for(collection, options_);
  if (spans_namespaces(collection)) query.namespace_name = namespace_name;
  std::optional<Gap> gap = list(query, info(collection).kind, begin, visit);
  if (!gap) return gap;
  // Every cluster has these, so what answers is no API server, or a broken one.
  if (collection == Collection::kNamespaces && gap->status != kube::kForbidden) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", client_.config().server.text(), gap->cause));
  }
  gap->resource = info(collection).name;
  return gap;
}

Store Reader::read_store(std::vector<Gap>& gaps, const std::string& namespace_name) {
  Store store;
  store.set_live();
  for (const CollectionInfo& collection : collections()) {
    const Collection id = collection.id;
    std::optional<Gap> gap =
        list(id, [&] { store.mark(id); }, [&](const model::Value& object) { store.put(id, object); }, namespace_name);
    store.sweep(id);
    store.set_known(id, !gap);
    if (gap) gaps.push_back(std::move(*gap));
  }
  if (std::optional<Gap> gap = yunikorn_gap(store)) gaps.push_back(std::move(*gap));
  return store;
}

std::optional<model::Document> Reader::fetch(const std::string& target) {
  try {
    return model::parse_json(session_.get(target));
  } catch (const kube::ApiError& error) {
    if (error.status != kube::kNotFound) throw;
    return std::nullopt;
  }
}

std::vector<std::string> Reader::versions_of(const std::string& group) {
  if (group.empty()) return {"v1"};
  if (!groups_) groups_ = model::parse_json(session_.get("/apis"));
  std::vector<std::string> versions;
  for (const model::Value& entry : groups_->root()["groups"].items()) {
    if (entry["name"].string() != group) continue;
    // They come in order of preference.
    for (const model::Value& version : entry["versions"].items()) versions.emplace_back(version["version"].string());
  }
  return versions;
}

kube::Query Reader::query_of(const model::Kind& kind, const std::string& namespace_name) {
  return {.group = kind.group,
          .versions = versions_of(kind.group),
          .resource = kind.resource,
          .namespace_name = namespace_name,
          .page_size = 250};
}

std::vector<std::string> Reader::short_names_of(const model::Kind& kind) {
  std::vector<std::string> names;
  for (const std::string& version : versions_of(kind.group)) {
    std::string path = kube::Query{.group = kind.group}.path(version);
    path.pop_back();
    const std::optional<model::Document> resources = fetch(path);
    if (!resources) continue;
    for (const model::Value& resource : resources->root()["resources"].items()) {
      if (resource["name"].string() != kind.resource) continue;
      for (const model::Value& name : resource["shortNames"].items()) names.emplace_back(name.string());
    }
  }
  return names;
}

std::optional<model::Document> Reader::get(const model::Kind& kind, const std::string& namespace_name,
                                           const std::string& name) {
  const kube::Query query = query_of(kind, namespace_name);
  for (const std::string& version : query.versions) {
    if (std::optional<model::Document> object = fetch(query.path(version, name))) return object;
  }
  return std::nullopt;
}

}  // namespace usher::cluster
