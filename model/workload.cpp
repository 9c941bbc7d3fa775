#include "model/workload.h"

#include <algorithm>
#include <unordered_set>

#include "model/keys.h"
#include "model/pod_counts.h"
#include "model/text.h"

namespace usher::model {
namespace {

using Level = Metadata::Level;

// An AppWrapper takes eight pod sets in all, and following each declaration costs a search.
constexpr std::size_t kMostDeclared = 64;
constexpr std::size_t kUsualPodSets = 2;

StringMap string_map(const Value& base, std::string_view via, std::string_view name) {
  return {.base = &base, .via = via, .name = name, .node = &(via.empty() ? base : base[via])[name]};
}

Metadata metadata_in(const Value& base, std::string_view via, Level level) {
  return {
      .level = level, .labels = string_map(base, via, "labels"), .annotations = string_map(base, via, "annotations")};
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
    if (!entry.is_string() || taken.contains(entry.key())) continue;
    pods.selector.push_back({{.key = std::string(entry.key())}, &entry});
    pods.selector.back().values.emplace_back(entry.text());
  }
}

void read_scheduling(PodSet& pods, const Value& affinity, const Value& tolerations) {
  select_by(pods, *pods.node_selector.node);
  select_by(pods, *pods.node_selector.underlay);
  const Value& required = affinity["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
  for (const Value& term : required["nodeSelectorTerms"].items()) {
    AffinityTerm& read = pods.affinity.emplace_back();
    read.match_fields = &term["matchFields"];
    for (const Value& expression : term["matchExpressions"].items()) {
      read.requirements.push_back({read_requirement(expression), &expression});
    }
  }
  pods.tolerations = read_tolerations(tolerations);
}

PodSet from_template(const Value& pod_template) {
  const Value& spec = pod_template["spec"];
  PodSet pods{.role = &pod_template,
              .pod_template = &pod_template,
              .spec = &spec,
              .metadata = metadata_in(pod_template, "metadata", Level::kPod),
              .node_selector = string_map(pod_template, "spec", "nodeSelector")};
  read_scheduling(pods, spec["affinity"], spec["tolerations"]);
  return pods;
}

PodSet from_flat_role(const Value& role) {
  const Value& pod_template = role["template"];
  const Value& spec = pod_template["spec"];
  PodSet pods{.pod_template = &role,
              .spec = &spec,
              .metadata = metadata_in(role, {}, Level::kPod),
              .node_selector = string_map(role, {}, "nodeSelector"),
              .complete = false};
  pods.metadata.labels.underlay = &pod_template.at("metadata.labels");
  pods.metadata.annotations.underlay = &pod_template.at("metadata.annotations");
  // The operator refuses a selector on a role beside one for the whole application, so a patch must go to that one.
  const bool shares_selector = (*role.parent())["nodeSelector"].size() > 0 && pods.node_selector.node->size() == 0;
  pods.node_selector.underlay = shares_selector ? &(*role.parent())["nodeSelector"] : &spec["nodeSelector"];
  pods.patchable = !shares_selector;
  read_scheduling(pods, role["affinity"].is_set() ? role["affinity"] : spec["affinity"], role["tolerations"]);
  std::ranges::move(read_tolerations(spec["tolerations"]), std::back_inserter(pods.tolerations));
  select_by(pods, spec["nodeSelector"]);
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
  Decoder(Workload& workload, std::span<const Kind> custom_kinds) : workload_(workload), custom_kinds_(custom_kinds) {}

  void add_pod_sets(const Value& object, const Kind& kind) {
    const std::string_view object_name = name_in(object["metadata"]);
    for (const TemplateSite& site : kind.sites) {
      for_each_at(object, site.role, [&](const Value& role) {
        const Value& pod_template = role.at(site.pod_template);
        if (!pod_template.is_object()) return;
        if (site.shape == TemplateSite::Shape::kWrapped) {
          if (&object == workload_.object) unwrap(role, pod_template);
          return;
        }
        PodSet pods = site.shape == TemplateSite::Shape::kFlat ? from_flat_role(role) : from_template(pod_template);
        pods.role = &role;
        pods.name = name_of_role(site, role, object_name);
        pods.count = site.count != nullptr      ? site.count(role)
                     : site.count_field.empty() ? site.default_count
                                                : count_in(role.at(site.count_field), site.default_count);
        if (site.shape == TemplateSite::Shape::kOverlay) pods.complete = pods.patchable = false;
        if (!site.job_metadata.empty()) {
          // The metadata may be absent, but what holds it is on the way to the pod template.
          const std::size_t dot = site.job_metadata.rfind('.');
          const Value& job =
              dot == std::string::npos ? role : role.at(std::string_view(site.job_metadata).substr(0, dot));
          pods.job_metadata = metadata_in(job, "metadata", Level::kJobTemplate);
          workload_.inner_metadata.push_back(pods.job_metadata);
        }
        workload_.pod_sets.push_back(std::move(pods));
      });
    }
  }

 private:
  void unwrap(const Value& component, const Value& wrapped) {
    const Kind* kind = find_kind(wrapped["apiVersion"].string(), wrapped["kind"].string(), custom_kinds_);
    if (kind == nullptr || !kind->is("", "Pod")) {
      workload_.inner_metadata.push_back(metadata_in(wrapped, "metadata", Level::kJobTemplate));
    }
    if (component["podSets"].size() == 0) {
      if (kind != nullptr) add_pod_sets(wrapped, *kind);
      return;
    }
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
        pods.count = count_in(declared["replicas"], 1);
      });
    }
  }

  Workload& workload_;
  std::span<const Kind> custom_kinds_;
};

Count least_admitted(const Workload& workload, const PodSet& pods) {
  if (workload.kind->pods_admitted_alone) return std::min<std::int64_t>(pods.count.value_or(1), 1);
  if (workload.kind->group != "batch") return pods.count;
  const Metadata& job = workload.kind->queue_site == QueueSite::kJobTemplate ? pods.job_metadata : workload.metadata;
  const Count least = parse_integer(job.annotations[keys::kMinParallelism].text());
  return least && *least > 0 ? std::min(least, pods.count) : pods.count;
}

// A TrainJob's trainer and its patches for the job "node" describe one pod set. The one with annotations stands for
// it, with the trainer's requests.
void count_overlays_once(Workload& workload) {
  PodSet* counted = nullptr;
  const Value* trainer = nullptr;
  for (PodSet& pods : workload.pod_sets) {
    if (pods.complete || pods.patchable || pods.name != "node") continue;
    if (trainer == nullptr) trainer = pods.role;
    pods.least_admitted.reset();
    if (counted == nullptr || pods.metadata.annotations.node->size() >= counted->metadata.annotations.node->size())
      counted = &pods;
  }
  if (counted == nullptr) return;
  counted->least_admitted = counted->count;
  counted->role = trainer;
}

}  // namespace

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

Workload decode(const Value& object, const Kind& kind, std::string_view default_namespace,
                std::span<const Kind> custom_kinds) {
  const Value& metadata = object["metadata"];
  Workload workload{.kind = &kind,
                    .object = &object,
                    .name = name_in(metadata),
                    .namespace_name = namespace_in(metadata, default_namespace),
                    .metadata = metadata_in(object, "metadata", Level::kObject)};
  workload.pod_sets.reserve(kUsualPodSets);
  Decoder(workload, custom_kinds).add_pod_sets(object, kind);
  for (PodSet& pods : workload.pod_sets) {
    pods.least_admitted = least_admitted(workload, pods);
    if (pods.pod_template == &object) workload.metadata.level = pods.metadata.level = Level::kObjectAndPod;
  }
  count_overlays_once(workload);
  return workload;
}

}  // namespace usher::model
