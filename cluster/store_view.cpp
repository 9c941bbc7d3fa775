// The half of Store that makes views of its records.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "cluster/cohorts.h"
#include "cluster/index_devices.h"
#include "cluster/pools/pools.h"
#include "cluster/resource_slice.h"
#include "cluster/store.h"
#include "cluster/yunikorn_view.h"
#include "policy/schedulers.h"
#include "view/yunikorn_config.h"

namespace usher::cluster {
namespace {

// A controller that usher does not know may provision nodes too.
void apply_provisioning(const ClusterView& view, const AdmissionCheck& check, ClusterQueue& queue) {
  const ProvisioningRequestConfig* config = check.controller == "kueue.x-k8s.io/provisioning-request"
                                                ? view.get<ProvisioningRequestConfig>().find(check.parameters)
                                                : nullptr;
  if (config != nullptr && !config->adds_nodes) return;
  if (config == nullptr || config->managed_resources.empty()) {
    queue.nodes_come_later = true;
  } else {
    std::ranges::copy(config->managed_resources, std::back_inserter(queue.provisioned_resources));
  }
}

void apply_admission_check(const ClusterView& view, const std::string& name, ClusterQueue& queue) {
  const auto checks = view.get<AdmissionCheck>();
  const auto stop_queue = [&](std::string_view cause) {
    queue.inactive_because = fmt::format("its AdmissionCheck {} {}", quote(name), cause);
  };
  const AdmissionCheck* check = checks.find(name);
  if (check == nullptr) {
    queue.nodes_come_later = queue.runs_elsewhere = true;
    // Files without any AdmissionCheck have probably just left them out.
    if (checks && (view.live || checks.size() > 0)) stop_queue("does not exist");
    return;
  }
  if (check->controller == "kueue.x-k8s.io/multikueue") {
    queue.runs_elsewhere = true;
  } else {
    apply_provisioning(view, *check, queue);
  }
  if (check->inactive) stop_queue("is not active");
}

// The view's ClusterQueues, with what follows from their cohorts and admission checks.
std::shared_ptr<const Table> completed_queues(const ClusterView& view) {
  using StoredQueue = Stored<ClusterQueue>;
  const Table& written = view.table(ClusterQueue::kCollection);
  const CohortForest forest(view);
  auto objects = std::make_shared<Table::Objects>(written.objects_in({}));
  for (auto& [name, object] : objects->by_name) {
    auto queue = std::make_shared<StoredQueue>(static_cast<const StoredQueue&>(*object));
    forest.complete(queue->record);
    for (const std::string& check : queue->record.admission_checks) apply_admission_check(view, check, queue->record);
    object = std::move(queue);
  }
  return std::make_shared<Table>(Table{{{"", std::move(objects)}}, written.known_everywhere});
}

template <class T>
std::vector<QueueObject> queue_objects(const ClusterView& view) {
  std::vector<QueueObject> queues;
  for (const auto& [name, queue] : view.get<T>().all()) queues.push_back(*queue);
  return queues;
}

}  // namespace

std::vector<NodePointer> Store::nodes() const {
  std::vector<NodePointer> nodes;
  for (const auto& [name, object] : table(NodeRecord::kCollection).objects_in({}).by_name) {
    nodes.emplace_back(object, &static_cast<const Stored<NodeRecord>&>(*object).record);
  }
  return nodes;
}

NodeLayout Store::node_layout() const {
  NodeLayout layout;
  for (const auto& [name, topology] : Known<Topology>(table(Topology::kCollection), {}).all()) {
    layout.emplace(name, topology->levels);
  }
  return layout;
}

const std::string& Store::yunikorn_problem() {
  view(last_.nodes);
  return yunikorn_problem_;
}

std::shared_ptr<const ClusterView> Store::view(std::shared_ptr<const NodeIndex> node_index) {
  const auto changed = [&]<class... T>() {
    return (... || (last_tables_[&T::kCollection] != tables_.at(&T::kCollection)));
  };
  const bool queues_changed = changed.operator()<ClusterQueue, Cohort, AdmissionCheck, ProvisioningRequestConfig>();
  const auto old_queues = queues_changed ? nullptr : last_.tables.at(&ClusterQueue::kCollection);

  last_.tables.clear();
  for (const auto& [collection, records] : tables_) {
    // Rules see nodes only through their index.
    if (collection != &NodeRecord::kCollection) last_.tables.emplace(collection, records);
  }
  last_.tables.at(&ClusterQueue::kCollection) = queues_changed ? completed_queues(last_) : old_queues;
  if (!known(NodeRecord::kCollection)) node_index = nullptr;
  const bool nodes_changed = std::exchange(last_.nodes, node_index) != node_index;
  if (nodes_changed ||
      changed
          .operator()<KarpenterNodePool, ComputeClass, MachineDeployment, MachineSet, MachinePool, AutoscalerStatus>())
    last_.pools = find_node_pools(last_);
  if (changed.operator()<DaemonSetRecord>()) last_.daemons = find_node_daemons(last_);
  if (nodes_changed || changed.operator()<ResourceSlice, DeviceClass>()) last_.devices = index_devices(last_);
  if (changed.operator()<YuniKornDefaults, YuniKornConfigs>()) yunikorn_problem_ = add_yunikorn(last_);
  if (yunikorn_file_) last_.yunikorn = yunikorn_file_;
  if (changed.operator()<VolcanoQueue>()) {
    const std::vector<QueueObject> queues = queue_objects<VolcanoQueue>(last_);
    last_.volcano = queues.empty() ? nullptr : policy::volcano_tree(queues);
  }

  if (changed.operator()<KaiQueue>()) {
    const std::vector<QueueObject> queues = queue_objects<KaiQueue>(last_);
    last_.kai = queues.empty() ? nullptr : policy::tree_of(queues);
  }
  last_tables_ = tables_;
  last_tables_.erase(&NodeRecord::kCollection);
  stop_writing_in_place();
  return std::make_shared<ClusterView>(last_);
}

}  // namespace usher::cluster
