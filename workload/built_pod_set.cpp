#include "workload/built_pod_set.h"

#include "base/keys.h"

namespace usher {
namespace {

// Sets the map's home from the first of `paths` that applies. The plain keys at a path's end need not exist yet.
void find_home(StringMap& map, const std::vector<std::string>& paths, const Value& role, const PathScope& scope) {
  for (const std::string_view path : paths) {
    const std::size_t plain = path.find_last_of("]*^$@\"") + 1;
    const Value& start = first_at(role, path.substr(0, plain), scope);
    if (!start.is_object()) continue;
    map.home = &start;
    map.home_keys = path.substr(plain + (path.substr(plain).starts_with('.') ? 1 : 0));
    return;
  }
}

void find_homes(PodSet& pods, const Recipe& recipe, const Value& role, const PathScope& scope) {
  find_home(pods.metadata.labels, recipe.metadata_at, role, scope);
  find_home(pods.metadata.annotations, recipe.metadata_at, role, scope);
  StringMap& selector = pods.node_selector;
  find_home(selector, recipe.spec_at, role, scope);
  if (selector.home == nullptr) return;
  // A selector that the pod inherits would be replaced by a new one, so an entry has to join that one.
  const Value* inherited = selector.node->size() > 0 ? selector.node->built_from() : nullptr;
  if (inherited != nullptr && inherited->is_within(scope.object) && inherited->key() == selector.name) {
    selector.home = inherited->parent();
    selector.home_keys = {};
  }
}

// A label that one pod set asks for must not go into a selector that it shares with others.
bool would_label_others(const PodSet& pods, const Value& role, const Value& object) {
  const Value& expression = pods.metadata.annotations[keys::kLabelExpression];
  return expression.exists() && !pods.node_selector.home->is_within(role) &&
         FieldPath::of(expression, object).starts_with(FieldPath::of(role, object));
}

}  // namespace

bool add_built_pod_set(const Description& description, PodBuilder& builder, const Recipe& recipe, const Value& role,
                       std::string_view name) {
  const Kind& kind = *description.owner.kind;
  const bool has_base = kind.adapter != nullptr && kind.adapter->find_base != nullptr;
  const PathScope scope{description.object(), name,
                        has_base ? kind.adapter->find_base(description, role) : Value::absent()};
  const std::optional<PodBuilder::Pod> built = builder.build(recipe, role, scope, kind.parameters);
  if (!built) return false;

  PodSet& pods = description.workload.pod_sets.emplace_back(from_template(*built->pod_template));
  const bool is_partial = built->is_partial || kind.is_run_by_others;
  pods.is_whole_template = !is_partial && !recipe.unknown.fields;
  // A controller that builds pods also adds containers and default requests, from settings that usher does not read.
  pods.unknown = {.requests = true,
                  .tolerations = is_partial || recipe.unknown.tolerations,
                  .metadata = is_partial || recipe.unknown.metadata};
  for (const std::string& path : recipe.added_volumes) {
    for_each_at(role, path, scope, [&](const Value& volume) { pods.added_volumes.push_back(volume.text()); });
  }
  pods.added_containers = recipe.added_containers;
  find_homes(pods, recipe, role, scope);
  pods.patchable = !kind.is_run_by_others && pods.node_selector.home != nullptr &&
                   pods.metadata.annotations.home != nullptr && !would_label_others(pods, role, scope.object);
  return true;
}

const Value& source_of_spec_field(const Workload& workload, const PodSet& pods, std::string_view key) {
  const PathScope scope{*workload.owner_of(pods).object, pods.name};
  for (const Layer& layer : pods.site->recipe->layers) {
    if (layer.target != Layer::Target::kSpec || !layer.takes(key)) continue;
    for (const std::string& path : layer.from) {
      if (const Value& map = first_at(*pods.role, path, scope); map.is_object()) return map;
    }
  }
  return Value::absent();
}

}  // namespace usher
