#include "inspect/files_at_hand.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "cluster/store.h"
#include "inspect/files/paths.h"
#include "view/admission_policies.h"
#include "view/custom_resource_definition.h"
#include "workload/kinds.h"

namespace usher::inspect {
namespace {

// How many folders two paths have in common. A path has more in common with itself than with any other.
std::ptrdiff_t shared_depth(std::string_view one, std::string_view other) {
  return std::count(one.begin(), std::ranges::mismatch(one, other).in1, '/') + (one == other ? 1 : 0);
}

// A custom resource that is no workload.
bool may_be_parameter(const Value& object) {
  const std::string_view api_version = object["apiVersion"].string();
  const std::string_view group = group_of(api_version);
  return group.find('.') != std::string_view::npos && !group.ends_with(".k8s.io") &&
         find_kind(api_version, object["kind"].string(), {}) == nullptr;
}

}  // namespace

Contents contents_of(std::string_view text, manifest::Unfinished unfinished, bool knows_cluster) {
  const Collection& definitions = CustomResourceDefinition::kCollection;
  Contents contents;
  if (!knows_cluster && text.find(definitions.kind) == std::string_view::npos) return contents;
  const auto collect = [&](const Value& object, manifest::Unfinished state) {
    const Collection* collection = cluster::collection_of(object);
    if (state.is_partial || (!knows_cluster && collection != &definitions)) return Decision();
    if (collection != nullptr || may_be_parameter(object)) {
      auto copy = std::make_shared<Document>();
      copy->copy(nullptr, {}, object);
      contents.cluster_objects.push_back(std::move(copy));
    }
    contents.pod_groups.add(object);
    const std::string_view namespace_name = object.at("metadata.namespace").string();
    if (dns_label_error(namespace_name).empty()) contents.namespaces.emplace(namespace_name);
    return Decision();
  };
  const auto silent = [](const Finding&, const Value&) { return Severity::kOff; };
  manifest::check(text, {collect, silent, {}, unfinished});
  return contents;
}

void FilesAtHand::add(const std::string& file, const std::string& namespace_name, const Contents& contents) {
  namespaces_.insert(contents.namespaces.begin(), contents.namespaces.end());
  pod_groups_.add(contents.pod_groups);
  for (const std::shared_ptr<const Document>& object : contents.cluster_objects) {
    const Collection* own = cluster::collection_of(object->root());
    const Collection& collection = own != nullptr ? *own : PolicyParameter::kCollection;
    const ObjectName name = cluster::Store::name_of(collection, object->root(), namespace_name);
    const std::string key = fmt::format("{}/{}/{}", collection.name, name.namespace_name, name.name);
    ByFile& by_file = definitions_[key];
    if (!by_file.empty() && !collection.names_only &&
        !same_data(by_file.begin()->second.object->root(), object->root())) {
      disputed_.insert(key);
    }
    by_file[files::absolute_path(file)] = {object, namespace_name};
  }
}

std::vector<Brought> FilesAtHand::agreed() const {
  std::vector<Brought> objects;
  for (const auto& [key, by_file] : definitions_) {
    if (!disputed_.contains(key)) objects.push_back(by_file.begin()->second);
  }
  return objects;
}

std::vector<Brought> FilesAtHand::nearest_to(const std::string& path) const {
  if (disputed_.empty()) return {};
  const std::string file = files::absolute_path(path);
  std::vector<Brought> objects;
  for (const std::string& key : disputed_) {
    const ByFile& by_file = definitions_.at(key);
    // The nearest path is one of the two between which `file` sorts.
    auto nearest = by_file.lower_bound(file);
    if (nearest == by_file.end() || (nearest != by_file.begin() && shared_depth(std::prev(nearest)->first, file) >
                                                                       shared_depth(nearest->first, file))) {
      --nearest;
    }
    // A repository may keep the CRDs of many releases, and a guess among them would fault what the right one allows.
    const auto is_as_near = [&](auto other) {
      return shared_depth(other->first, file) == shared_depth(nearest->first, file);
    };
    const bool is_tied = (nearest != by_file.begin() && is_as_near(std::prev(nearest))) ||
                         (std::next(nearest) != by_file.end() && is_as_near(std::next(nearest)));
    if (!is_tied || !key.starts_with(CustomResourceDefinition::kCollection.name)) objects.push_back(nearest->second);
  }
  return objects;
}

}  // namespace usher::inspect
