#pragma once

#include <string>
#include <vector>

#include "base/value.h"
#include "view/collection.h"
#include "view/queue_tree.h"

// The records of schedulers that keep each queue of their tree in an object of its own.
namespace usher {

struct QueueObject {
  std::string name;
  std::string parent;
  std::string state;
  std::vector<QueueQuota> quotas;
  Resources most;
};

struct VolcanoQueue : QueueObject {
  static constexpr Collection kCollection{.name = "volcano-queues",
                                          .group = "scheduling.volcano.sh",
                                          .versions = "v1beta1",
                                          .kind = "Queue",
                                          .resource = "queues",
                                          .fields = "spec(parent guarantee deserved capability) status(state)",
                                          .purpose = "Volcano's tree of queues",
                                          .implied_by_files = true};
  static VolcanoQueue read(const Value& object);
};

struct KaiQueue : QueueObject {
  static constexpr Collection kCollection{.name = "kai-queues",
                                          .group = "scheduling.run.ai",
                                          .versions = "v2",
                                          .kind = "Queue",
                                          .resource = "queues",
                                          .fields = "spec(parentQueue resources)",
                                          .purpose = "the KAI scheduler's tree of queues"};
  static KaiQueue read(const Value& object);
};

// The gang that pods join by its name.
struct PodGroup {
  static constexpr Collection kCollection{.name = "podgroups",
                                          .group = "scheduling.x-k8s.io",
                                          .versions = "v1alpha1",
                                          .kind = "PodGroup",
                                          .resource = "podgroups",
                                          .scope = Collection::Scope::kNamespace,
                                          .fields = "spec(minMember queue)",
                                          .purpose = "the size of the gang that a pod joins"};
  static PodGroup read(const Value& object) {
    return {object.at("spec.minMember").integer().value_or(0), std::string(object.at("spec.queue").text())};
  }

  std::int64_t minimum = 0;
  std::string queue;
};

struct VolcanoPodGroup : PodGroup {
  static constexpr Collection kCollection = [] {
    Collection collection = PodGroup::kCollection;
    collection.name = "volcano-podgroups";
    collection.group = "scheduling.volcano.sh";
    collection.versions = "v1beta1";
    return collection;
  }();
  static VolcanoPodGroup read(const Value& object) { return {PodGroup::read(object)}; }
};

}  // namespace usher
