#include "workload/workload.h"

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "base/text.h"
#include "workload/adapters/adapter.h"
#include "workload/built_pod_set.h"
#include "workload/kueue_treatment.h"
#include "workload/path.h"
#include "workload/pod_builder.h"

namespace usher {
namespace {

using Level = Metadata::Level;

// An AppWrapper takes eight pod sets in all, and following each declaration costs a search.
constexpr std::size_t kMostDeclared = 64;
constexpr std::size_t kUsualPodSets = 2;

StringMap string_map(const Value& base, std::string_view via, std::string_view name) {
  return {.base = &base, .via = via, .name = name, .node = &(via.empty() ? base : base[via])[name]};
}

// Adds the entries of a nodeSelector whose keys are not taken yet.
void select_by(PodSet& pods, const Value& map) {
  if (map.size() == 0) return;
  std::unordered_set<std::string_view> taken;
  for (const NodeRequirement& earlier : pods.selector) taken.insert(earlier.field->key());
  for (const Value& entry : map.members()) {
    if (!entry.is_string() || (!taken.empty() && taken.contains(entry.key()))) continue;
    pods.selector.push_back({{.key = std::string(entry.key())}, &entry});
    pods.selector.back().values.emplace_back(entry.text());
  }
}

PodSet from_flat_role(const Value& role) {
  const Value& pod_template = role["template"];
  PodSet pods{.pod_template = &role,
              .spec = &pod_template["spec"],
              .spec_overrides = &role,
              .metadata = metadata_in(role, {}, Level::kPod),
              .node_selector = string_map(role, {}, "nodeSelector"),
              .is_whole_template = false};
  pods.metadata.labels.underlay = &pod_template.at("metadata.labels");
  pods.metadata.annotations.underlay = &pod_template.at("metadata.annotations");
  add_scheduling(pods, role);
  return pods;
}

// A role that has no name of its own takes that of the nearest item of a list around it.
std::string_view name_of_role(const TemplateSite& site, const Value& role, const Value& object) {
  if (!site.name.empty()) return site.name;
  if (site.role.ends_with('*')) return role.key();
  for (const Value* place = &role; place != &object && place->parent() != nullptr; place = place->parent()) {
    if (!place->parent()->is_array()) continue;
    return (*place)["name"].is_string() ? (*place)["name"].string() : (*place)["groupName"].string();
  }
  return name_in(object["metadata"]);
}

void count_pods(PodSet& pods, const PathScope& scope) {
  const auto count_at = [&](const std::string& field, Count when_absent) {
    return field.empty() ? when_absent : count_in(first_at(*pods.role, field, scope), when_absent);
  };
  const TemplateSite& site = *pods.site;
  pods.count = count_at(site.count_field, site.default_count);
  if (const Count least = count_at(site.min_count_field, std::nullopt); least && least < pods.count) {
    pods.runs_together = false;
  }
  for (const TemplateSite::Factor& factor : site.times) {
    constexpr std::int64_t kMost = std::numeric_limits<std::int32_t>::max();
    const Count times = count_at(factor.count_field, factor.default_count);
    pods.count = times && pods.count ? Count(std::min(*times * *pods.count, kMost)) : std::nullopt;
    pods.pods_per_replica = std::clamp<std::int64_t>(pods.pods_per_replica * times.value_or(1), 1, kMost);
  }
}

// The value, or the one that it was built from, is a part of `object`.
bool is_written_in(const Value& value, const Value& object) {
  const Value* around = value.built_from() != nullptr ? value.built_from() : value.parent();
  return &value == &object || (around != nullptr && is_written_in(*around, object));
}

class Decoder {
 public:
  Decoder(Workload& workload, const ClusterView& cluster, std::span<const Kind> custom_kinds)
      : workload_(workload), cluster_(cluster), custom_kinds_(custom_kinds) {}

  void decode() {
    const Kind& kind = *workload_.kind;
    const Value& object = *workload_.object;
    for (const std::string& path : kind.submits) {
      for_each_at(object, path, {object}, [&](const Value& field) {
        const Value& submitted = builder().map_in(field, kind.parameters);
        if (submitted.exists()) workload_.submitted.push_back(&submitted);
      });
    }
    if (!kind.wraps_objects()) return add_owner(object, kind);
    for_each_at(object, kind.sites.front().role, {object},
                [&](const Value& component) { unwrap(component, component.at(kind.sites.front().pod_template)); });
  }

 private:
  PodBuilder& builder() {
    if (workload_.builder == nullptr) workload_.builder = std::make_shared<PodBuilder>();
    return *workload_.builder;
  }

  template <class AddPodSets>
  void add_owner(const Value& object, const Kind& kind, AddPodSets add_pod_sets) {
    Owner owner{.kind = &kind, .object = &object, .first_pod_set = workload_.pod_sets.size()};
    const Description description{workload_, owner, cluster_};
    add_pod_sets(description);
    for (PodSet& pods : description.pod_sets()) pods.owner = workload_.owners.size();
    owner.pod_set_count = description.pod_sets().size();
    workload_.owners.push_back(owner);
  }

  void add_owner(const Value& object, const Kind& kind) {
    add_owner(object, kind, [&](const Description& description) { describe(description); });
  }

  void describe(const Description& description) {
    const Kind& kind = *description.owner.kind;
    for (const TemplateSite& site : kind.sites) {
      const auto add = [&](const Value& role) { add_pod_set(description, site, role); };
      for_each_at(description.object(), site.role, {description.object()}, std::cref(add));
    }
    if (kind.adapter != nullptr && kind.adapter->describe != nullptr) kind.adapter->describe(description);
  }

  void add_pod_set(const Description& description, const TemplateSite& site, const Value& role) {
    if (!role.is_object()) return;
    const PathScope scope{description.object(), name_of_role(site, role, description.object())};
    const bool is_added = site.recipe != nullptr
                              ? add_built_pod_set(description, builder(), *site.recipe, role, scope.name)
                              : add_written(site, role, scope);
    if (!is_added) return;
    PodSet& pods = workload_.pod_sets.back();
    pods.site = &site;
    pods.role = &role;
    pods.name = scope.name;
    pods.runs_together = description.owner.kind->pods_run_together;
    count_pods(pods, scope);
    pods.least_admitted =
        workload_.kind->pods_admitted_alone ? std::min<std::int64_t>(pods.count.value_or(1), 1) : pods.count;
  }

  bool add_written(const TemplateSite& site, const Value& role, const PathScope& scope) {
    const Value& pod_template = first_at(role, site.pod_template, scope);
    if (!pod_template.is_object() || site.shape == TemplateSite::Shape::kWrapped) return false;
    PodSet& pods = workload_.pod_sets.emplace_back(
        site.shape == TemplateSite::Shape::kFlat ? from_flat_role(role) : from_template(pod_template));
    if (site.shape == TemplateSite::Shape::kOverlay) {
      pods.is_whole_template = pods.patchable = false;
      pods.unknown = {.requests = true, .tolerations = true, .metadata = true};
    }
    return true;
  }

  void unwrap(const Value& component, const Value& wrapped) {
    if (!wrapped.is_object()) return;
    const Kind* kind = find_kind(wrapped["apiVersion"].string(), wrapped["kind"].string(), custom_kinds_);
    if (kind == nullptr || !kind->is_pod()) {
      workload_.inner_metadata.push_back(metadata_in(wrapped, "metadata", Level::kJobTemplate));
    }
    if (component["podSets"].size() > 0) {
      add_owner(wrapped, kind != nullptr ? *kind : *workload_.kind, [&](const Description& description) {
        // The kind still says where the object names its scheduler and queue, and what its controller does to a pod.
        if (kind != nullptr && kind->adapter != nullptr) describe(description);
        const std::vector<PodSet> described(description.pod_sets().begin(), description.pod_sets().end());
        workload_.pod_sets.resize(description.owner.first_pod_set);
        add_declared_pod_sets(component, wrapped, described);
      });
    } else if (kind != nullptr) {
      add_owner(wrapped, *kind);
    }
  }

  void add_declared_pod_sets(const Value& component, const Value& wrapped, std::span<const PodSet> described) {
    // A template is read once, however many declarations point at it.
    std::unordered_set<const Value*> seen;
    for (const Value& declared : component["podSets"].items()) {
      const std::string_view path = declared["path"].string();
      if (declared.index() == kMostDeclared) break;
      // The user wrote this path, and AppWrapper knows only names and positions in it.
      if (!is_path(path) || path.find_first_of("*^$@=") != std::string_view::npos ||
          path.find("[]") != std::string_view::npos) {
        continue;
      }
      for_each_at(component, path, {component}, [&](const Value& pod_template) {
        if (!pod_template.is_object() || !seen.insert(&pod_template).second) return;
        PodSet& pods = workload_.pod_sets.emplace_back(from_template(pod_template));
        pods.name = name_in(wrapped["metadata"]);
        pods.count = pods.least_admitted = count_in(declared["replicas"], 1);
        const auto same = std::ranges::find(described, &pod_template, &PodSet::pod_template);
        if (same == described.end()) return;
        pods.job_spec = same->job_spec;
        pods.job_is_indexed = same->job_is_indexed;
        pods.restart_policy_has_default = same->restart_policy_has_default;
        pods.added_volumes = same->added_volumes;
        pods.overwritten = same->overwritten;
      });
    }
  }

  Workload& workload_;
  const ClusterView& cluster_;
  std::span<const Kind> custom_kinds_;
};

}  // namespace

PodSet from_template(const Value& pod_template) {
  PodSet pods{.role = &pod_template,
              .pod_template = &pod_template,
              .spec = &pod_template["spec"],
              .metadata = metadata_in(pod_template, "metadata", Level::kPod),
              .node_selector = string_map(pod_template, "spec", "nodeSelector")};
  add_scheduling(pods, *pods.spec);
  return pods;
}

Metadata metadata_in(const Value& base, std::string_view via, Level level) {
  return {
      .level = level, .labels = string_map(base, via, "labels"), .annotations = string_map(base, via, "annotations")};
}

void add_scheduling(PodSet& pods, const Value& spec) {
  select_by(pods, spec["nodeSelector"]);
  pods.tolerations = read_tolerations(spec["tolerations"], std::move(pods.tolerations));
  if (!pods.affinity.empty()) return;
  const Value& required = spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
  for (const Value& term : required["nodeSelectorTerms"].items()) {
    AffinityTerm& read = pods.affinity.emplace_back();
    read.match_fields = &term["matchFields"];
    for (const Value& expression : term["matchExpressions"].items()) {
      read.requirements.push_back({read_requirement(expression), &expression});
    }
  }
}

FieldPath Workload::path_of(const Value& value) const {
  return FieldPath::of(
      template_source && value.exists() && !is_written_in(value, *object) ? *template_source->field : value, *object);
}

const Value& StringMap::operator[](std::string_view key) const {
  const Value& own = (*node)[key];
  return own.exists() ? own : (*underlay)[key];
}

FieldPath StringMap::path(const Value& root) const {
  if (home != nullptr) {
    FieldPath path = FieldPath::of(*home, root);
    for (const std::string_view key : split(home_keys, '.')) {
      if (!key.empty()) path = std::move(path).child(key);
    }
    return std::move(path).child(name);
  }
  if (node->built_from() != nullptr) return FieldPath::of(*node, root);
  return (via.empty() ? FieldPath::of(*base, root) : FieldPath::of(*base, root).child(via)).child(name);
}

std::size_t bytes_in(const Value& annotations) {
  std::size_t bytes = 0;
  for (const Value& entry : annotations.members()) bytes += entry.key().size() + entry.text().size();
  return bytes;
}

std::string_view name_in(const Value& metadata) {
  return metadata["name"].string().empty() ? metadata["generateName"].string() : metadata["name"].string();
}

std::string_view namespace_in(const Value& metadata, std::string_view otherwise) {
  const std::string_view named = metadata["namespace"].string();
  return named.empty() ? otherwise : named;
}

Workload decode(const Value& object, const Kind& kind, std::string_view default_namespace, const ClusterView& cluster,
                std::span<const Kind> custom_kinds) {
  const Value& metadata = object["metadata"];
  Workload workload{.kind = &kind,
                    .object = &object,
                    .name = name_in(metadata),
                    .namespace_name = namespace_in(metadata, default_namespace),
                    .metadata = metadata_in(object, "metadata", Level::kObject)};
  workload.pod_sets.reserve(kUsualPodSets);
  Decoder(workload, cluster, custom_kinds).decode();
  if (kind.is_pod()) workload.metadata.level = workload.pod_sets.front().metadata.level = Level::kObjectAndPod;
  if (!kind.parameters.empty()) {
    for (PodSet& pods : workload.pod_sets) forget_scheduling_with_parameters(pods, kind.parameters);
  }
  apply_kueue_settings(workload, cluster);
  return workload;
}

}  // namespace usher
