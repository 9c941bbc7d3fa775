#include "view/scheduler_queues.h"

#include <map>
#include <tuple>

namespace usher {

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
  queue.most = read_resources(object.at("spec.capability"));
  // Volcano reads a 0 for these two as no limit.
  std::erase_if(queue.most, [](const Resource& most) {
    return most.amount.is_zero() && (most.name == "cpu" || most.name == "memory");
  });
  return queue;
}

KaiQueue KaiQueue::read(const Value& object) {
  KaiQueue queue{
      {std::string(object.at("metadata.name").string()), std::string(object.at("spec.parentQueue").string())}};
  // It counts cpu in thousandths and memory in megabytes, and writes -1 for no limit.
  for (const auto& [key, resource, unit] :
       {std::tuple{"cpu", "cpu", "m"}, {"memory", "memory", "M"}, {"gpu", "nvidia.com/gpu", ""}}) {
    const Value& amounts = object.at("spec.resources")[key];
    const auto guaranteed = Quantity::parse(std::string(amounts["quota"].text()) + unit);
    const auto most = Quantity::parse(std::string(amounts["limit"].text()) + unit);
    if (most) queue.most.push_back({resource, *most});
    if (guaranteed || most)
      queue.quotas.push_back({resource, guaranteed ? guaranteed->text() : "", most ? most->text() : ""});
  }
  return queue;
}

}  // namespace usher
