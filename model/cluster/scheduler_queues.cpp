#include "model/cluster/scheduler_queues.h"

#include <map>

namespace usher::model {

VolcanoQueue VolcanoQueue::read(const Value& object) {
  VolcanoQueue queue{{std::string(object.at("metadata.name").string()), std::string(object.at("spec.parent").string()),
                      std::string(object.at("status.state").string())}};
  std::map<std::string_view, QueueQuota> quotas;
  for (const std::string_view field : {"spec.guarantee.resource", "spec.deserved"}) {
    for (const Value& entry : object.at(field).members()) quotas[entry.key()].guaranteed = entry.text();
  }
  for (const Value& entry : object.at("spec.capability").members()) quotas[entry.key()].most = entry.text();
  for (const auto& [resource, quota] : quotas) {
    queue.quotas.push_back({std::string(resource), quota.guaranteed, quota.most});
  }
  return queue;
}

}  // namespace usher::model
