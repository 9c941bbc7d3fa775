#include "workload/pod_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>
#include <utility>

#include "workload/draft.h"
#include "workload/pod_requests.h"

namespace usher {
namespace {

bool any_path_exists(const std::vector<std::string>& paths, const Value& role, const PathScope& scope) {
  return std::ranges::any_of(paths, [&](const std::string& path) { return first_at(role, path, scope).exists(); });
}

std::size_t values_below(const Value& value) {
  std::size_t count = 1;
  for (const Value& child : value.is_array() ? value.items() : value.members()) count += values_below(child);
  return count;
}

// Whether a key is a directive of a strategic merge, such as $patch, or a parameter.
bool has_unknown_key(const Value& value) {
  return std::ranges::any_of(value.is_array() ? value.items() : value.members(),
                             [](const Value& child) { return child.key().starts_with('$') || has_unknown_key(child); });
}

// The entries of `map` that the layer takes, under their names in a pod.
Draft taken_from(const Value& map, const Layer& layer) {
  Draft taken({}, Type::kObject, map);
  for (const Value& entry : map.members()) {
    if (layer.takes(entry.key())) taken.children().emplace_back(entry.key(), entry);
  }
  for (const auto& [from, to] : layer.renamed) {
    if (map.at(from).is_set()) taken.set({to, map.at(from)});
  }
  return taken;
}

// The pod's list to which each map of a layer is added. Empty for a layer that is one map.
std::string_view list_of_target(Layer::Target target) {
  switch (target) {
    case Layer::Target::kContainers: return "containers";
    case Layer::Target::kInitContainers: return "initContainers";
    case Layer::Target::kVolumes: return "volumes";
    default: return {};
  }
}

void lay(Draft& target, Draft part, Layer::Merge merge) {
  if (merge != Layer::Merge::kNone) return target.merge(std::move(part), merge == Layer::Merge::kOver);
  std::erase_if(target.children(), [](const Draft& entry) { return entry.is_empty(); });
  std::unordered_set<std::string_view> taken;
  for (const Draft& entry : target.children()) taken.insert(entry.key());
  std::erase_if(part.children(), [&](const Draft& entry) { return taken.contains(entry.key()); });
  target.merge(std::move(part), false);
}

}  // namespace

bool Layer::takes(std::string_view key) const {
  const bool is_renamed = std::ranges::any_of(renamed, [&](const auto& row) { return row.first == key; });
  return (fields.empty() || contains(fields, key)) && !is_renamed && !contains(except, key);
}

// One pod under construction.
class PodBuilder::Assembly {
 public:
  Assembly(PodBuilder& builder, const Value& role, const PathScope& scope, Parameters parameters)
      : builder_(builder),
        role_(role),
        scope_(scope),
        parameters_(parameters),
        metadata_("metadata", Type::kObject, role),
        spec_("spec", Type::kObject, role) {}

  void apply(const Layer& layer) {
    if (!layer.only_if.empty() && !any_path_exists(layer.only_if, role_, scope_)) return;
    for (const std::string& path : layer.from) {
      if (path.starts_with('@') && !scope_.base.exists()) is_partial_ = true;
      if (const std::string_view list = list_of_target(layer.target); !list.empty()) {
        add_items(layer, list, path);
      } else if (const Value& map = map_of(first_at(role_, path, scope_)); map.exists()) {
        add(layer, map);
      }
    }
  }

  Pod finish(const Recipe& recipe) && {
    // Where the containers are defined elsewhere, one stands for them.
    if (list_named("containers").is_empty()) {
      is_partial_ = true;
      Draft container({}, Type::kObject, role_);
      container.set({"name", Type::kString, role_, "main"});
      list_named("containers").children().push_back(std::move(container));
    }
    if (recipe.drops_unmounted_volumes) drop_unmounted_volumes();
    Draft pod({}, Type::kObject, role_);
    pod.set(std::move(metadata_));
    pod.set(std::move(spec_));
    return {&pod.write_to(builder_.values_, nullptr), is_partial_};
  }

 private:
  const Value& map_of(const Value& field) {
    const Value& map = builder_.map_in(field, parameters_);
    const bool is_readable = map.exists() && !(field.is_string() && has_unknown_key(map));
    if (field.is_set() && !is_readable && !(field.is_string() && field.text().empty())) is_partial_ = true;
    return is_readable ? map : Value::absent();
  }

  // Counts `copies` of the part against the builder's limit. False if that is reached.
  bool afford(Draft& part, std::size_t copies = 1) {
    for (const Draft& entry : part.children()) builder_.spent_ += copies * values_below(entry.written());
    return builder_.spent_ <= kMostValues;
  }

  Draft& list_named(std::string_view key) {
    const Draft* list = spec_.find(key);
    if (list == nullptr || list->type() != Type::kArray) spec_.set({key, Type::kArray, role_});
    return *spec_.find(key);
  }

  void add(const Layer& layer, const Value& map) {
    Draft part = taken_from(map, layer);
    if (layer.target == Layer::Target::kSpec || layer.target == Layer::Target::kMetadata) {
      Draft& target = layer.target == Layer::Target::kSpec ? spec_ : metadata_;
      // Advice to add a field names the first place that the controller takes such fields from.
      if (!std::exchange(&target == &spec_ ? has_spec_ : has_metadata_, true)) target.blame(map);
      if (afford(part)) lay(target, std::move(part), layer.merge);
      return;
    }
    std::vector<Draft>& containers = list_named("containers").children();
    if (!afford(part, containers.size())) return;
    for (Draft& container : containers) {
      if (container.type() != Type::kObject) continue;
      if (layer.target == Layer::Target::kEachContainer) {
        lay(container, part, layer.merge);
      } else {
        container.set(share_of(map, containers.size(), container));
      }
    }
  }

  // A container's part of resources that are stated for `count` of them: a share of the requests, and the whole limits.
  Draft share_of(const Value& resources, std::size_t count, Draft& container) {
    Draft* own = container.find("resources");
    Draft* own_requests = own == nullptr ? nullptr : own->find("requests");
    const bool has_requests = resources["requests"].size() > 0;
    Draft share("resources", resources);
    if (!has_requests && own_requests != nullptr) return share;
    const Value& whole = resources[has_requests ? "requests" : "limits"];
    Draft requests("requests", whole);
    for (Draft& entry : requests.children()) {
      const std::optional<Quantity> amount = Quantity::parse(entry.written().text());
      if (!amount || count == 1) continue;
      const Quantity part = one_share({std::string(entry.key()), *amount}, count);
      entry = {entry.key(), Type::kString, entry.written(), builder_.values_.keep(part.text())};
    }
    if (whole.is_object()) share.set(std::move(requests));
    return share;
  }

  void add_items(const Layer& layer, std::string_view key, const std::string& path) {
    Draft added(key, Type::kArray, role_);
    for_each_at(role_, path, scope_, [&](const Value& field) {
      const Value& map = map_of(field);
      Draft item = taken_from(map, layer);
      if (!map.exists() || !afford(item) || (key == "volumes" && item.is_empty())) return;
      std::string_view name = layer.container_name.empty() ? item.text_at("name") : layer.container_name;
      // A controller keeps the names of the items that it adds apart, and makes up those that are left out.
      if (layer.merge == Layer::Merge::kNone && (name.empty() || !names_.emplace(key == "volumes", name).second)) {
        name = builder_.values_.keep(fmt::format("unnamed-{}", unnamed_++));
      }
      if (name != item.text_at("name")) item.set({"name", Type::kString, map, name});
      added.children().push_back(std::move(item));
    });
    if (!added.is_empty()) list_named(key).merge(std::move(added), layer.merge == Layer::Merge::kOver);
  }

  void drop_unmounted_volumes() {
    Draft* volumes = spec_.find("volumes");
    if (volumes == nullptr || volumes->type() != Type::kArray) return;
    std::unordered_set<std::string_view> mounted;
    for (const std::string_view list : {"containers", "initContainers"}) {
      if (spec_.find(list) == nullptr) continue;
      for (Draft& container : spec_.find(list)->children()) {
        for (const std::string_view uses : {"volumeMounts", "volumeDevices"}) {
          if (container.find(uses) == nullptr) continue;
          for (const Draft& use : container.find(uses)->children()) mounted.insert(use.text_at("name"));
        }
      }
    }
    std::erase_if(volumes->children(), [&](const Draft& volume) { return !mounted.contains(volume.text_at("name")); });
  }

  PodBuilder& builder_;
  const Value& role_;
  const PathScope& scope_;
  Parameters parameters_;
  Draft metadata_;
  Draft spec_;
  bool has_metadata_ = false;
  bool has_spec_ = false;
  bool is_partial_ = false;
  std::set<std::pair<bool, std::string_view>> names_;  // whether it is a volume's, and the name
  std::size_t unnamed_ = 0;
};

Quantity one_share(const Resource& whole, std::size_t count) {
  const bool in_bytes = whole.name == "memory" || whole.name == "ephemeral-storage";
  const double share = whole.amount.approximate() * (in_bytes ? 1 : 1000) / static_cast<double>(count);
  return Quantity::parse(fmt::format("{:.0f}{}", std::floor(share), in_bytes ? "" : "m")).value_or(whole.amount);
}

std::optional<PodBuilder::Pod> PodBuilder::build(const Recipe& recipe, const Value& role, const PathScope& scope,
                                                 Parameters parameters) {
  if (is_cut_short_ || (!recipe.only_if.empty() && !any_path_exists(recipe.only_if, role, scope))) return std::nullopt;
  const PathScope indexed{scope.object, scope.name, scope.base, &index_};
  Assembly assembly(*this, role, indexed, parameters);
  for (const Layer& layer : recipe.layers) assembly.apply(layer);
  is_cut_short_ = ++pods_ > kMostPods || spent_ > kMostValues;
  if (is_cut_short_) return std::nullopt;
  Pod pod = std::move(assembly).finish(recipe);
  pod.is_partial = pod.is_partial || any_path_exists(recipe.partial_if, role, scope);
  return pod;
}

const Value& PodBuilder::map_in(const Value& field, Parameters parameters) {
  if (!field.is_string()) return field.is_object() ? field : Value::absent();
  constexpr std::size_t kBytesPerValue = 16;
  spent_ += 1 + (field.text().size() / kBytesPerValue);
  if (spent_ > kMostValues) {
    is_cut_short_ = true;
    return Value::absent();
  }
  const Value& root = strings_.emplace_back(field.text(), parameters).tree().root();
  if (!root.is_object()) return Value::absent();
  Value& map = share_value(values_, nullptr, {}, root);
  Document::mark_as_built(map, field);
  return map;
}

}  // namespace usher
