#include "view/cluster_view.h"

#include <algorithm>

namespace usher {

const Table& ClusterView::table(const Collection& collection) const {
  static const Table unknown;
  const auto found = tables.find(&collection);
  return found == tables.end() ? unknown : *found->second;
}

std::vector<std::string_view> ClusterView::namespaces_with(const Collection& collection) const {
  const Table& objects = table(collection);
  std::vector<std::string_view> names;
  for (const auto& entry : objects.by_namespace) {
    if (!objects.objects_in(entry.first).by_name.empty()) names.emplace_back(entry.first);
  }
  std::ranges::sort(names);
  return names;
}

bool ClusterView::is_part_of(const ObjectName& name, const Release& release) const {
  const auto& objects = table(*name.collection).objects_in(name.namespace_name).by_name;
  const auto [first, last] =
      name.name.empty() ? std::pair(objects.begin(), objects.end()) : objects.equal_range(name.name);
  return std::any_of(first, last, [&](const auto& entry) {
    return entry.second->release != nullptr && entry.second->release->is_same(release);
  });
}

}  // namespace usher
