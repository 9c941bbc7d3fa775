#include "cluster/pools/daemon_set.h"

#include "workload/pod_requests.h"

namespace usher::cluster {

DaemonSetRecord DaemonSetRecord::read(const Value& object) {
  const Value& spec = object.at("spec.template.spec");
  NodeDaemon pod{.tolerations = read_tolerations(spec["tolerations"]),
                 .requests = pod_total(spec["initContainers"], spec["containers"],
                                       [](const Value& resources) { return container_requests(resources); })};
  std::vector<Requirement> selector;
  for (const auto& [key, value] : read_labels(spec["nodeSelector"])) selector.push_back({key, Operator::kIn, {value}});
  for (const Value& term :
       spec.at("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms").items()) {
    std::vector<Requirement>& requirements = pod.terms.emplace_back(selector);
    for (const Value& expression : term["matchExpressions"].items())
      requirements.push_back(read_requirement(expression));
  }
  if (pod.terms.empty()) pod.terms.push_back(std::move(selector));
  return {std::move(pod)};
}

}  // namespace usher::cluster
