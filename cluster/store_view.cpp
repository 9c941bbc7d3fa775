// The half of Store that makes views of its records.
#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "cluster/cohorts.h"
#include "cluster/store.h"

namespace usher::cluster {

template <class T, class Visit>
void Store::for_each(Collection collection, Visit visit) const {
  if (!known(collection)) return;
  for (const auto& [key, entry] : tables_[collection].entries) visit(key, std::get<T>(entry.record));
}

template <class T>
std::optional<model::ByName<T>> Store::by_name(Collection collection) const {
  if (!known(collection)) return std::nullopt;
  model::ByName<T> records;
  for_each<T>(collection, [&](const std::string& name, const T& record) { records.emplace(name, record); });
  return records;
}

std::vector<NodePointer> Store::nodes() const {
  std::vector<NodePointer> nodes;
  for_each<NodePointer>(Collection::kNodes, [&](const auto&, const NodePointer& node) { nodes.push_back(node); });
  return nodes;
}

NodeLayout Store::node_layout() const {
  NodeLayout layout;
  for_each<model::ResourceFlavor>(Collection::kFlavors, [&](const auto&, const model::ResourceFlavor& flavor) {
    for (const auto& label : flavor.node_labels) layout.flavor_keys.insert(label.first);
  });
  for_each<model::Topology>(Collection::kTopologies, [&](const std::string& name, const model::Topology& topology) {
    layout.topology_levels.emplace(name, topology.levels);
  });
  return layout;
}

void Store::apply_admission_check(const std::string& name, model::ClusterQueue& queue) const {
  const Table& checks = tables_[Collection::kAdmissionChecks];
  const auto stop_queue = [&](std::string_view cause) {
    queue.inactive_because = fmt::format("its AdmissionCheck {} {}", model::quote(name), cause);
  };
  const auto found = checks.entries.find(name);
  if (!checks.known || found == checks.entries.end()) {
    queue.nodes_come_later = queue.runs_elsewhere = true;
    // Files without any AdmissionCheck have probably just left them out.
    if (checks.known && (live_ || !checks.entries.empty())) stop_queue("does not exist");
    return;
  }
  const auto& check = std::get<AdmissionCheckRecord>(found->second.record);
  // Any other controller may provision nodes, as a ProvisioningRequest does.
  (check.controller == "kueue.x-k8s.io/multikueue" ? queue.runs_elsewhere : queue.nodes_come_later) = true;
  if (check.inactive) stop_queue("is not active");
}

model::ByName<model::ClusterQueue> Store::cluster_queues() const {
  using Pointer = std::shared_ptr<const ClusterQueueRecord>;
  std::vector<const Member*> members;
  for_each<Pointer>(Collection::kClusterQueues,
                    [&](const auto&, const Pointer& record) { members.push_back(&record->member); });
  CohortForest::Objects cohorts;
  for_each<Member>(Collection::kCohorts,
                   [&](const std::string& name, const Member& cohort) { cohorts[name] = &cohort; });
  const CohortForest forest(members, known(Collection::kCohorts) ? &cohorts : nullptr);

  model::ByName<model::ClusterQueue> queues(members.size());
  for_each<Pointer>(Collection::kClusterQueues, [&](const std::string& name, const Pointer& record) {
    model::ClusterQueue& queue = queues.emplace(name, forest.complete(*record)).first->second;
    for (const std::string& check : record->admission_checks) apply_admission_check(check, queue);
  });
  return queues;
}

void Store::read_yunikorn() {
  if (!std::exchange(yunikorn_changed_, false)) return;
  yunikorn_ = nullptr;
  yunikorn_namespaces_ = nullptr;
  yunikorn_problem_.clear();
  // Either may override the other's queues, so one alone proves nothing.
  if (!known(Collection::kYuniKornDefaults) || !known(Collection::kYuniKornConfigs)) return;
  if (empty(Collection::kYuniKornDefaults) && empty(Collection::kYuniKornConfigs)) return;

  std::map<std::string_view, std::string_view> settings{{kPolicyGroupKey, "queues"},
                                                        {kBypassNamespacesKey, "^kube-system$"}};
  for (const Collection collection : {Collection::kYuniKornDefaults, Collection::kYuniKornConfigs}) {
    for_each<ConfigData>(collection, [&](const auto&, const ConfigData& data) {
      for (const auto& [key, text] : data) settings[key] = text;
    });
  }
  yunikorn_namespaces_ =
      policy::read_yunikorn_namespaces(settings[kProcessNamespacesKey], settings[kBypassNamespacesKey]);
  const std::string file = fmt::format("{}.yaml", settings[kPolicyGroupKey]);
  try {
    yunikorn_ = policy::read_yunikorn(settings[file], fmt::format("YuniKorn's {}", file));
  } catch (const std::runtime_error& error) {
    yunikorn_problem_ = error.what();
  }
}

const std::string& Store::yunikorn_problem() {
  read_yunikorn();
  return yunikorn_problem_;
}

std::shared_ptr<const model::ClusterView> Store::view(std::shared_ptr<const model::NodeIndex> node_index) {
  auto view = std::make_shared<model::ClusterView>();
  view->live = live_;
  if (known(Collection::kLocalQueues)) view->local_queues.emplace();
  for_each<model::LocalQueue>(Collection::kLocalQueues, [&](const std::string& key, const model::LocalQueue& queue) {
    const std::size_t slash = key.find('/');
    (*view->local_queues)[key.substr(0, slash)].emplace(key.substr(slash + 1), queue);
  });
  if (known(Collection::kClusterQueues)) view->cluster_queues = cluster_queues();
  view->flavors = by_name<model::ResourceFlavor>(Collection::kFlavors);
  view->topologies = by_name<model::Topology>(Collection::kTopologies);
  for_each<NamespaceRecord>(Collection::kNamespaces, [&](const std::string& name, const NamespaceRecord& record) {
    view->namespaces.emplace(name, record.labels);
    if (!record.annotations.empty()) view->namespace_annotations.emplace(name, record.annotations);
  });
  view->limit_ranges_unknown = live_ && !known(Collection::kLimitRanges);
  for_each<LimitRangeRecord>(Collection::kLimitRanges, [&](const std::string& key, const LimitRangeRecord& record) {
    keep_smaller(view->default_requests[key.substr(0, key.find('/'))], record.default_requests);
  });
  for_each<std::shared_ptr<const model::KueueSettings>>(
      Collection::kKueueConfig, [&](const auto&, const auto& settings) { view->kueue = *settings; });
  if (known(Collection::kNodes)) view->nodes = std::move(node_index);

  read_yunikorn();
  view->yunikorn = yunikorn_file_ ? yunikorn_file_ : yunikorn_;
  view->yunikorn_namespaces = yunikorn_namespaces_;
  std::vector<policy::VolcanoQueue> volcano;
  for_each<policy::VolcanoQueue>(Collection::kVolcanoQueues,
                                 [&](const auto&, const policy::VolcanoQueue& queue) { volcano.push_back(queue); });
  if (!volcano.empty()) view->volcano = policy::volcano_tree(volcano);
  return view;
}

}  // namespace usher::cluster
