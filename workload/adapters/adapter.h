#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "diagnostic/remedy.h"
#include "workload/report.h"
#include "workload/workload.h"

namespace usher {

// What a controller makes of the object's name, and how long that may be.
struct DerivedName {
  std::string_view what;
  std::string suffix;
  std::size_t limit = 63;
  bool certain = true;
};

struct NameRules {
  std::vector<DerivedName> derived;
  bool needs_dns1035 = false;
};

// A pod set with fewer pods.
struct Resize {
  std::int64_t pods = 0;
  std::vector<FieldEdit> edits;
};

// An owner with the pod sets that its kind's sites have given, for its adapter to complete.
struct Description {
  Workload& workload;
  Owner& owner;
  const ClusterView& cluster;

  const Value& object() const { return *owner.object; }
  std::span<PodSet> pod_sets() const { return std::span(workload.pod_sets).subspan(owner.first_pod_set); }
  // Pods that no template describes. Findings about them point at `role`.
  PodSet& add_implied(std::string_view name, const Value& role) const;
};

// All that is particular to a kind's controller. Any member may be null.
struct Adapter {
  // The cluster object that "@" stands for in the paths of the pod set at `role`. Absent if it is not known.
  const Value& (*find_base)(const Description& description, const Value& role) = nullptr;
  void (*describe)(const Description& description) = nullptr;
  NameRules (*names)(const Owner& owner, std::size_t name_length) = nullptr;
  // The edits that leave `most` pods or fewer, where setting the site's count field is not enough.
  std::optional<Resize> (*resize)(const Workload& workload, const PodSet& pods, std::int64_t most) = nullptr;
  // What the kind's operator refuses, or makes no pods for.
  void (*check_operator)(const Workload& workload, const Owner& owner, Report& report) = nullptr;
  // What Kueue refuses in an object of this kind that is in a queue.
  void (*check_kueue)(const Workload& workload, const Owner& owner, Report& report) = nullptr;
  // The pod set's template, or its Job's, if the operator makes nothing of it. Else null.
  const Value* (*unused_template)(const Owner& owner, const PodSet& pods) = nullptr;
};

extern const Adapter kJobAdapter;
extern const Adapter kCronJobAdapter;
extern const Adapter kJobSpecAdapter;
extern const Adapter kJobSetAdapter;
extern const Adapter kStatefulSetAdapter;
extern const Adapter kDaemonSetAdapter;
extern const Adapter kLeaderWorkerSetAdapter;
extern const Adapter kKubeflowAdapter;
extern const Adapter kTrainJobAdapter;
extern const Adapter kRayAdapter;
extern const Adapter kSparkAdapter;
extern const Adapter kVolcanoJobAdapter;
extern const Adapter kPodGroupAdapter;
extern const Adapter kServingRuntimeAdapter;
extern const Adapter kTektonAdapter;

// By the name that a kind's description gives. Null if there is none.
const Adapter* find_adapter(std::string_view name);
std::vector<std::string_view> adapter_names();

// The pod set with 1 to `most` pods. Nothing if no field sets its size, or if the least that the
// kind allows is more.
std::optional<Resize> resized(const Workload& workload, const PodSet& pods, std::int64_t most);

// The rest is for adapters.

PodSet from_template(const Value& pod_template);
// Adds the nodeSelector, required node affinity and tolerations of `spec` to those that the pod set has.
void add_scheduling(PodSet& pods, const Value& spec);
Metadata metadata_in(const Value& base, std::string_view via, Metadata::Level level);
// The first that is set and is no empty string, or an absent value.
const Value& first_given(std::initializer_list<const Value*> fields);
// The index of the last of `count` things, as it appears in their names.
std::string last_index(const Value& count);
FieldEdit set_number(const Workload& workload, const Value& map, std::string_view key, std::int64_t number);
// Reports the second of two items of `list` that have the same value under `key`.
void check_unique(const Value& list, std::string_view key, std::string_view noun, Report& report);

}  // namespace usher
