#pragma once

#include <string>
#include <vector>

#include "model/cluster/collection.h"
#include "model/queue_tree.h"
#include "model/value.h"

// The records of schedulers that keep each queue of their tree in an object of its own.
namespace usher::model {

struct QueueObject {
  std::string name;
  std::string parent;
  std::string state;
  std::vector<QueueQuota> quotas;
};

struct VolcanoQueue : QueueObject {
  static constexpr Collection kCollection{.name = "volcano-queues",
                                          .group = "scheduling.volcano.sh",
                                          .versions = "v1beta1",
                                          .kind = "Queue",
                                          .resource = "queues",
                                          .fields = "spec(parent guarantee deserved capability) status(state)",
                                          .purpose = "Volcano's tree of queues",
                                          .in_first_release = true};
  static VolcanoQueue read(const Value& object);
};

}  // namespace usher::model
