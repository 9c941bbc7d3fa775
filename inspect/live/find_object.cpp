#include "inspect/live/find_object.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.h"

namespace usher::inspect::live {
namespace {

// Owner references can form a loop.
constexpr std::size_t kMostOwners = 8;

// What follows the first dot is GROUP or VERSION.GROUP. As for kubectl, the start of the group is enough.
bool group_is_meant(std::string_view group, std::string_view written, bool exactly) {
  const auto names_group = [&](std::string_view text) { return exactly ? group == text : group.starts_with(text); };
  if (written.empty() || names_group(written)) return true;
  const bool has_version = written.size() > 1 && written[0] == 'v' && written[1] >= '0' && written[1] <= '9';
  const std::size_t dot = written.find('.');
  return has_version && names_group(dot == std::string_view::npos ? std::string_view() : written.substr(dot + 1));
}

const Kind& kind_spelt(Api& api, const Policy& policy, const std::string& spelling) {
  const std::string text = lower(spelling);
  const std::size_t dot = std::min(text.find('.'), text.size());
  const std::string word = text.substr(0, dot);
  const std::string group = text.substr(std::min(dot + 1, text.size()));
  std::vector<const Kind*> kinds = all_kinds(policy.kinds);
  kinds.push_back(&kueue_workload_kind());

  for (const bool exactly : {true, false}) {
    for (const Kind* kind : kinds) {
      const bool named = word == kind->resource || word == lower(kind->name);
      if (named && group_is_meant(kind->group, group, exactly)) return *kind;
    }
  }
  std::vector<std::string> names;
  for (const Kind* kind : kinds) {
    names.push_back(lower(kind->name));
    if (!group_is_meant(kind->group, group, false)) continue;
    if (contains(api.short_names_of(*kind), word)) return *kind;
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  const std::vector<std::string_view> all = views_of(names);
  const std::vector<std::string_view> nearest = nearest_names(word, all);
  throw std::runtime_error(fmt::format("{} is not a kind that usher judges; write one of: {}", quote(spelling),
                                       list_of(nearest.empty() ? all : nearest, all.size())));
}

std::string not_found_text(Api& api, const Kind& kind, const std::string& namespace_name, const std::string& name) {
  std::vector<std::string> names;
  api.list(
      kind, namespace_name, [&] { names.clear(); },
      [&](const Value& object) { names.emplace_back(object.at("metadata.name").text()); });
  std::vector<std::string_view> near = nearest_names(name, views_of(names));
  // A name from generateName, or a pod's, ends in letters that nobody remembers.
  if (near.empty())
    std::ranges::copy_if(names, std::back_inserter(near),
                         [&](const std::string& one) { return one.starts_with(name); });
  return fmt::format("namespace {} has no {} named {}; {}", quote(namespace_name), kind.name, quote(name),
                     near.empty() ? "-n chooses another namespace" : "it has " + list_of(near, 3));
}

// Adds the owner that is judged in place of the last object, if there is one.
bool add_owner(Api& api, const Policy& policy, const std::string& namespace_name, Lineage& lineage) {
  const Found& child = lineage.objects.back();
  for (const Value& reference : child.object.root().at("metadata.ownerReferences").items()) {
    const Kind* kind = find_kind(reference["apiVersion"].string(), reference["kind"].string(), policy.kinds);
    // The Workload of a group of pods has several owners, and no controller.
    if (kind == nullptr || (!reference["controller"].is_true() && child.kind != &kueue_workload_kind())) continue;
    const std::string name(reference["name"].string());
    const std::string owner = fmt::format("its owner, {} {},", kind->name, quote(name));
    try {
      std::optional<Document> object = api.get(*kind, namespace_name, name);
      if (object && object->root().at("metadata.uid").string() == reference["uid"].string()) {
        lineage.objects.push_back({kind, std::move(*object)});
        return true;
      }
      lineage.note = fmt::format("{} no longer exists", owner);
    } catch (const kube::ApiError& error) {
      lineage.note = fmt::format("{} cannot be read: {}", owner, printable(error.what()));
    }
    break;
  }
  return false;
}

}  // namespace

std::string Found::title() const {
  const Value& metadata = object.root()["metadata"];
  return printable(fmt::format("{} {}/{}", kind->name, metadata["namespace"].string(), metadata["name"].string()));
}

const Kind& kueue_workload_kind() {
  static const Kind kind{.group = std::string(kKueueGroup), .name = "Workload", .resource = "workloads"};
  return kind;
}

Lineage find_object(Api& api, const Policy& policy, const std::string& kind, const std::string& namespace_name,
                    const std::string& name) {
  const Kind& meant = kind_spelt(api, policy, kind);
  std::optional<Document> object = api.get(meant, namespace_name, name);
  if (!object) throw std::runtime_error(not_found_text(api, meant, namespace_name, name));
  Lineage lineage;
  lineage.objects.push_back({&meant, std::move(*object)});
  while (lineage.objects.size() <= kMostOwners) {
    if (!add_owner(api, policy, namespace_name, lineage)) break;
  }
  if (lineage.objects.back().kind == &kueue_workload_kind()) {
    throw std::runtime_error(fmt::format("{} is judged by its owner, but {}", lineage.objects.back().title(),
                                         lineage.note.empty() ? "it has none that usher judges" : lineage.note));
  }
  return lineage;
}

}  // namespace usher::inspect::live
