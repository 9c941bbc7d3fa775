#include "workload/workload.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "workload/adapters/adapter.h"
#include "workload/kueue_treatment.h"

namespace usher {
namespace {

using Level = Metadata::Level;

// An AppWrapper takes eight pod sets in all, and following each declaration costs a search.
constexpr std::size_t kMostDeclared = 64;
constexpr std::size_t kUsualPodSets = 2;

StringMap string_map(const Value& base, std::string_view via, std::string_view name) {
  return {.base = &base, .via = via, .name = name, .node = &(via.empty() ? base : base[via])[name]};
}

// Follows a path such as spec.roles[].template, spec.roles[2].template or spec.roles.*.template.
template <class Visit>
void for_each_at(const Value& node, std::string_view path, const Visit& visit) {
  if (!node.is_object()) return;
  if (path.empty()) return visit(node);
  const std::string_view step = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  const std::size_t bracket = step.find('[');
  if (step == "*") {
    for (const Value& member : node.members()) for_each_at(member, rest, visit);
  } else if (bracket == std::string_view::npos || !step.ends_with(']')) {
    for_each_at(node[step], rest, visit);
  } else {
    const auto index = parse_integer(step.substr(bracket + 1, step.size() - bracket - 2));
    for (const Value& item : node[step.substr(0, bracket)].items()) {
      if (!index || *index == item.index()) for_each_at(item, rest, visit);
    }
  }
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

PodSet from_template(const Value& pod_template) {
  PodSet pods{.role = &pod_template,
              .pod_template = &pod_template,
              .spec = &pod_template["spec"],
              .metadata = metadata_in(pod_template, "metadata", Level::kPod),
              .node_selector = string_map(pod_template, "spec", "nodeSelector")};
  add_scheduling(pods, *pods.spec);
  return pods;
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

std::string_view name_of_role(const TemplateSite& site, const Value& role, std::string_view object_name) {
  if (!site.name.empty()) return site.name;
  if (site.role.ends_with('*')) return role.key();
  if (!site.role.ends_with(']')) return object_name;
  return role["name"].is_string() ? role["name"].string() : role["groupName"].string();
}

class Decoder {
 public:
  Decoder(Workload& workload, const ClusterView& cluster, std::span<const Kind> custom_kinds)
      : workload_(workload), cluster_(cluster), custom_kinds_(custom_kinds) {}

  void decode() {
    const Kind& kind = *workload_.kind;
    if (!kind.wraps_objects()) return add_owner(*workload_.object, kind);
    for_each_at(*workload_.object, kind.sites.front().role,
                [&](const Value& component) { unwrap(component, component.at(kind.sites.front().pod_template)); });
  }

 private:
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
    add_owner(object, kind, [&](const Description& description) {
      for (const TemplateSite& site : kind.sites) {
        for_each_at(object, site.role, [&](const Value& role) { add_pod_set(description.owner, site, role); });
      }
      if (kind.adapter != nullptr && kind.adapter->describe != nullptr) kind.adapter->describe(description);
    });
  }

  void add_pod_set(const Owner& owner, const TemplateSite& site, const Value& role) {
    const Value& pod_template = role.at(site.pod_template);
    if (!pod_template.is_object() || site.shape == TemplateSite::Shape::kWrapped) return;
    PodSet& pods = workload_.pod_sets.emplace_back(
        site.shape == TemplateSite::Shape::kFlat ? from_flat_role(role) : from_template(pod_template));
    pods.site = &site;
    pods.role = &role;
    pods.name = name_of_role(site, role, name_in((*owner.object)["metadata"]));
    pods.count =
        site.count_field.empty() ? site.default_count : count_in(role.at(site.count_field), site.default_count);
    pods.least_admitted =
        workload_.kind->pods_admitted_alone ? std::min<std::int64_t>(pods.count.value_or(1), 1) : pods.count;
    pods.runs_together = owner.kind->pods_run_together;
    if (site.shape != TemplateSite::Shape::kOverlay) return;
    pods.is_whole_template = pods.patchable = false;
    pods.unknown = {.requests = true, .tolerations = true, .metadata = true};
  }

  void unwrap(const Value& component, const Value& wrapped) {
    if (!wrapped.is_object()) return;
    const Kind* kind = find_kind(wrapped["apiVersion"].string(), wrapped["kind"].string(), custom_kinds_);
    if (kind == nullptr || !kind->is_pod()) {
      workload_.inner_metadata.push_back(metadata_in(wrapped, "metadata", Level::kJobTemplate));
    }
    if (component["podSets"].size() > 0) {
      add_owner(wrapped, kind != nullptr ? *kind : *workload_.kind, [&](const Description& description) {
        // The adapter still says where the object names its scheduler and queue.
        if (kind != nullptr && kind->adapter != nullptr && kind->adapter->describe != nullptr) {
          kind->adapter->describe(description);
          workload_.pod_sets.resize(description.owner.first_pod_set);
        }
        add_declared_pod_sets(component, wrapped);
      });
    } else if (kind != nullptr) {
      add_owner(wrapped, *kind);
    }
  }

  void add_declared_pod_sets(const Value& component, const Value& wrapped) {
    // A template is read once, however many declarations point at it.
    std::unordered_set<const Value*> seen;
    for (const Value& declared : component["podSets"].items()) {
      const std::string_view path = declared["path"].string();
      if (declared.index() == kMostDeclared) break;
      if (path.empty() || path.find('*') != std::string_view::npos || path.find("[]") != std::string_view::npos)
        continue;
      for_each_at(component, path, [&](const Value& pod_template) {
        if (!seen.insert(&pod_template).second) return;
        PodSet& pods = workload_.pod_sets.emplace_back(from_template(pod_template));
        pods.name = name_in(wrapped["metadata"]);
        pods.count = pods.least_admitted = count_in(declared["replicas"], 1);
      });
    }
  }

  Workload& workload_;
  const ClusterView& cluster_;
  std::span<const Kind> custom_kinds_;
};

}  // namespace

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
  return FieldPath::of(template_source && value.exists() && !value.is_within(*object) ? *template_source->field : value,
                       *object);
}

const Value& StringMap::operator[](std::string_view key) const {
  const Value& own = (*node)[key];
  return own.exists() ? own : (*underlay)[key];
}

FieldPath StringMap::path(const Value& root) const {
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
  apply_kueue_settings(workload, cluster);
  return workload;
}

}  // namespace usher
