#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/field_path.h"
#include "model/kinds.h"
#include "model/quantity.h"
#include "model/selectors.h"
#include "model/value.h"

namespace usher::model {

// A `labels`, `annotations` or `nodeSelector` field, which may be absent or of the wrong type.
struct StringMap {
  const Value* base = &Value::absent();  // an ancestor that exists
  std::string_view via;                  // "metadata" or "spec"; empty if the field is directly in `base`
  std::string_view name;
  const Value* node = &Value::absent();
  const Value* underlay = &Value::absent();  // entries that count where `node` lacks the key

  const Value& operator[](std::string_view key) const;
  bool has(std::string_view key) const { return (*this)[key].exists(); }
  FieldPath path(const Value& root) const;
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

struct PodSet {
  std::string_view name;
  const Value* role = &Value::absent();
  const Value* pod_template = &Value::absent();
  const Value* spec = &Value::absent();
  Metadata metadata;
  StringMap node_selector;
  // Of the Job template above it, in a JobSet or CronJob.
  Metadata job_metadata;

  // The pods of this set, and how many of them Kueue must admit together at the least.
  Count count;
  Count least_admitted;
  // False where part of the pod is described elsewhere, so that its requests and selectors are not all known.
  bool complete = true;
  // An overlay on a template in another object, or a shape that patches do not fit.
  bool patchable = true;

  std::vector<NodeRequirement> selector;
  std::vector<AffinityTerm> affinity;  // required; alternatives
  std::vector<Toleration> tolerations;
};

// A view of one object. It points into the object's nodes.
struct Workload {
  const Kind* kind = nullptr;
  const Value* object = nullptr;
  std::string_view name;
  std::string_view namespace_name;
  Metadata metadata;
  std::vector<PodSet> pod_sets;
  // Wrapped objects and Job templates: metadata between the object's and its pods'.
  std::vector<Metadata> inner_metadata;

  FieldPath path_of(const Value& node) const { return FieldPath::of(node, *object); }
};

// The name, or else the generateName.
std::string_view name_in(const Value& metadata);
std::string_view namespace_in(const Value& metadata, std::string_view otherwise);

// `default_namespace` is for an object that names none.
Workload decode(const Value& object, const Kind& kind, std::string_view default_namespace,
                std::span<const Kind> custom_kinds = {});

// What one pod needs, as Kueue counts it: containers, sidecars, init containers and overhead.
// `defaults` are a LimitRange's.
Resources pod_requests(const PodSet& pods, const Resources& defaults = {});

}  // namespace usher::model
