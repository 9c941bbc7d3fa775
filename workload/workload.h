#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/field_path.h"
#include "base/quantity.h"
#include "base/selectors.h"
#include "base/value.h"
#include "view/collection.h"
#include "workload/kinds.h"

namespace usher {

struct ClusterView;
class PodBuilder;

// A `labels`, `annotations` or `nodeSelector` field, which may be absent or of the wrong type.
struct StringMap {
  const Value* base = &Value::absent();  // an ancestor that exists
  std::string_view via;                  // "metadata" or "spec"; empty if the field is directly in `base`
  std::string_view name;
  const Value* node = &Value::absent();
  const Value* underlay = &Value::absent();  // entries that count where `node` lacks the key
  // For a map of a built pod, where it is written: a map of the user's, and the dotted keys from there.
  const Value* home = nullptr;
  std::string_view home_keys;

  const Value& operator[](std::string_view key) const;
  bool has(std::string_view key) const { return (*this)[key].exists(); }
  FieldPath path(const Value& root) const;
  // The map at path(). For a built pod, that may hold only some of the entries.
  const Value& as_written() const { return home != nullptr ? home->at(home_keys)[name] : *node; }
};

inline constexpr std::size_t kMostAnnotationBytes = std::size_t{256} << 10U;
// Keys and values together, as Kubernetes counts them against that limit.
std::size_t bytes_in(const Value& annotations);

struct Metadata {
  enum class Level { kObject, kJobTemplate, kPod, kObjectAndPod };

  Level level = Level::kObject;
  StringMap labels;
  StringMap annotations;
};

// A requirement on nodes, with the field that states it.
struct NodeRequirement : Requirement {
  const Value* field = nullptr;
};

// All of a term's requirements hold on one node.
struct AffinityTerm {
  std::vector<NodeRequirement> requirements;
  const Value* match_fields = &Value::absent();
};

// Pods that a controller will make from one template.
struct PodSet {
  std::string_view name;
  std::size_t owner = 0;  // its position among the workload's owners
  const TemplateSite* site = nullptr;
  const Value* role = &Value::absent();
  const Value* pod_template = &Value::absent();
  const Value* spec = &Value::absent();
  // Fields of a pod spec that the kind keeps outside one, and that come first.
  const Value* spec_overrides = &Value::absent();
  Metadata metadata;
  StringMap node_selector;
  std::vector<NodeRequirement> selector;
  std::vector<AffinityTerm> affinity;  // required; alternatives
  std::vector<Toleration> tolerations;

  // Where the pods come from a batch Job: its spec, its metadata if it is a template, and its controller's defaults.
  const Value* job_spec = &Value::absent();
  Metadata job_metadata;
  bool job_is_indexed = false;
  bool restart_policy_has_default = false;

  // The pods of this set, and how many of them Kueue must admit together at the least.
  Count count;
  Count least_admitted;
  // The pods that the workload itself keeps together: one Job of a JobSet, one replica of a Ray group.
  std::int64_t pods_per_replica = 1;
  bool runs_together = false;  // else the pods may take turns
  const Value* gang_minimum = &Value::absent();
  Count default_gang_minimum;  // where that field is absent; nothing means all its pods

  // What the controller puts in place of the containers' requests, for Kueue and for the scheduler.
  std::optional<Resources> kueue_requests;
  std::optional<Resources> scheduler_requests;
  Resources added_requests;       // of containers that it adds
  Resources added_init_requests;  // of an init container that it adds, which Kueue does not count
  std::vector<std::string_view> added_volumes;
  std::span<const std::string> added_containers;
  std::span<const std::string_view> overwritten;  // fields of `spec` that it sets whatever they say

  // `spec` is a whole pod spec that the author wrote.
  bool is_whole_template = true;
  // The controller makes these pods without any template.
  bool is_implied = false;
  bool patchable = true;
  // What is partly in another object that usher does not know. A rule must not conclude that something is missing.
  struct Unknown {
    bool requests = false;
    bool tolerations = false;
    bool metadata = false;
  } unknown;

  // Its template is one that usher has put together, as its controller will.
  bool is_built() const { return pod_template->built_from() != nullptr; }
  const Value& setting(std::string_view key) const {
    return (*spec_overrides)[key].is_set() ? (*spec_overrides)[key] : (*spec)[key];
  }
};

// The least that a gang scheduler must place before it starts any pod.
struct Gang {
  const Value* minimum = &Value::absent();
  const Value* resources = &Value::absent();
  bool all_by_default = false;
};

// An object whose controller creates pods: the workload, or one that it wraps. Its adapter fills this in.
struct Owner {
  const Kind* kind = nullptr;
  const Value* object = nullptr;
  const Value* runtime = &Value::absent();  // the spec of the cluster object that holds its templates, if known
  std::size_t first_pod_set = 0;
  std::size_t pod_set_count = 0;
  bool ignored_by_kueue = false;
  // It makes more objects later, so a queue that is closed now may be open by then.
  bool runs_on_a_schedule = false;

  std::string_view scheduler;          // that it gives all its pods
  std::string_view default_scheduler;  // for pods that name none
  Gang gang;

  // The fields from which it hands a queue to a scheduler.
  const Value* yunikorn_queue = &Value::absent();
  const Value* volcano_queue = &Value::absent();
  bool passes_on_yunikorn_keys = false;
  bool is_one_yunikorn_application = false;
  // Its queue goes to Volcano even if no pod names that scheduler.
  bool volcano_queue_is_certain = false;
  // The map that has, or would have, `queue`, if Volcano's own webhook checks this kind.
  const Value* volcano_spec = nullptr;
};

// A cluster object from which the controller takes a part of the pods.
struct Reference {
  ObjectName name;
  const Value* field = nullptr;
};

// How this cluster's Kueue treats a workload.
struct KueueTreatment {
  QueueSite queue_site = QueueSite::kObject;
  // Kueue takes this kind, or its pods, in this namespace.
  bool is_managed = false;
  bool pods_admitted_alone = false;
  // Kueue's configuration is known, and leaves this kind out.
  bool integration_is_off = false;
};

// A view of one object. It points into the object's nodes.
struct Workload {
  const Kind* kind = nullptr;
  const Value* object = nullptr;
  std::string_view name;
  std::string_view namespace_name;
  Metadata metadata;
  std::vector<Owner> owners;
  std::vector<PodSet> pod_sets;
  // Wrapped objects and Job templates: metadata between the object's and its pods'.
  std::vector<Metadata> inner_metadata;
  std::optional<Reference> template_source;
  KueueTreatment kueue;
  // Whole objects that its controller will create, such as the Job of a trial.
  std::vector<const Value*> submitted;
  // Owns the built templates and the objects that were read from strings. Null if there are none.
  std::shared_ptr<PodBuilder> builder;
  // Owns the pod specs that an adapter has merged from patches. Null if there are none.
  std::shared_ptr<Document> merged;

  const Owner& owner_of(const PodSet& pods) const { return owners[pods.owner]; }
  std::span<const PodSet> pod_sets_of(const Owner& owner) const {
    return std::span(pod_sets).subspan(owner.first_pod_set, owner.pod_set_count);
  }
  // For a value of the template source, this is the field that names that source.
  FieldPath path_of(const Value& value) const;
};

// The name, or else the generateName.
std::string_view name_in(const Value& metadata);
std::string_view namespace_in(const Value& metadata, std::string_view otherwise);

// `default_namespace` is for an object that names none.
Workload decode(const Value& object, const Kind& kind, std::string_view default_namespace, const ClusterView& cluster,
                std::span<const Kind> custom_kinds = {});

}  // namespace usher
