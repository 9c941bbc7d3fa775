#include <fmt/core.h>

#include <numeric>

#include "inspect/fit/fit.h"
#include "inspect/pools.h"
#include "scheduling/new_nodes.h"
#include "validators/queue/kueue_chain.h"
#include "validators/topology/topology_request.h"
#include "workload/adapters/adapter.h"

namespace usher::inspect::fit {
namespace {

std::int64_t pods_in(const Workload& workload) {
  std::int64_t pods = 0;
  for (const PodSet& set : workload.pod_sets) pods += set.count.value_or(0);
  return pods;
}

// The workload grows and shrinks in its largest pod set, by whole replicas and slices.
std::optional<std::int64_t> most_pods_of(const Value& object, const Question& question) {
  const Workload workload = question.decode(object);
  const PodSet* largest = nullptr;
  for (const PodSet& pods : workload.pod_sets) {
    const bool can_resize = pods.count && resized(workload, pods, pods.pods_per_replica);
    if (can_resize && (largest == nullptr || pods.count >= largest->count)) largest = &pods;
  }
  if (largest == nullptr) return std::nullopt;
  const std::vector<validators::SliceLayer> layers = validators::read_topology_request(*largest).layers;
  const std::int64_t slice = layers.empty() ? 1 : layers[0].size.value_or(1);
  const auto starts = [&](std::int64_t pods) {
    const std::optional<Resize> resize = resized(workload, *largest, pods);
    const auto copy = resize ? with_edits(object, resize->edits) : std::nullopt;
    return copy && first_obstacle(question.decide(copy->document.root())) == nullptr;
  };
  const auto search = [&](std::int64_t step, std::int64_t most) {
    return step * largest_passing(most / step, [&](std::int64_t count) { return starts(count * step); });
  };
  const std::int64_t step = std::lcm(slice, std::max<std::int64_t>(largest->pods_per_replica, 1));
  std::int64_t most = search(step, kNoLimit);
  if (most == 0) most = search(slice, step - 1);
  if (most + step > kNoLimit) return kNoLimit;
  return most == 0 ? 0 : pods_in(workload) - *largest->count + most;
}

// Empty unless the workload would not start without the pools whose shape is unknown.
std::string doubt_about_pools(const Value& object, const Question& question) {
  const validators::Context& context = question.context;
  const std::vector<std::string_view> unknown = pools_of_unknown_shape(pools_of(context.cluster, context.policy));
  if (unknown.empty()) return {};
  auto known = std::make_shared<NodePools>(*context.cluster.pools);
  known->unread_autoscaler.clear();
  std::erase_if(known->groups, [](const NodeGroup& group) { return group.existing <= 0; });
  ClusterView without = context.cluster;
  without.pools = std::move(known);
  const validators::Context known_only{context.policy, without};
  const Question narrower{known_only, question.namespace_name, question.user};
  if (first_obstacle(narrower.decide(object)) == nullptr) return {};
  return "it needs a new node, and usher does not know what these could add: " + list_of(unknown, 3);
}

std::string doubt_about(const Value& object, const Question& question) {
  if (std::string unread = limits_not_read(question); !unread.empty()) return unread;
  const Workload workload = question.decode(object);
  const validators::KueueChain chain =
      validators::follow_kueue_chain(workload, question.context.cluster, validators::Door::kFile);
  return chain.is_named() && !chain.sound ? fmt::format("the quota of queue {} is not known", quote(chain.name))
                                          : doubt_about_pools(object, question);
}

Outlook outlook_in(const UsableQueue& queue, const Value& object, const Question& question) {
  Outlook outlook{
      .queue = queue, .pods = pods_in(question.decode(object)), .most_pods = most_pods_of(object, question)};
  const Decision decision = question.decide(object);
  if (const Finding* obstacle = first_obstacle(decision)) outlook.obstacle = *obstacle;
  // A Job with fewer completions than pods, or one that Kueue may admit in part, starts at any size.
  if (!outlook.obstacle && outlook.most_pods) outlook.most_pods = std::max(*outlook.most_pods, outlook.pods);
  if (!outlook.obstacle) outlook.doubt = doubt_about(object, question);
  if (!outlook.doubt.empty()) outlook.most_pods.reset();
  return outlook;
}

}  // namespace

std::vector<Outlook> outlooks_of(const Value& object, const Question& question) {
  const Workload workload = question.decode(object);
  const std::string current = question.decide(object).queue;
  std::vector<Outlook> outlooks;
  for (const UsableQueue& queue : usable_queues(question)) {
    const std::vector<FieldEdit> edits = edits_to_join(queue, workload, question);
    const auto copy = edits.empty() ? std::nullopt : with_edits(object, edits);
    if (!copy) continue;
    outlooks.push_back(outlook_in(queue, copy->document.root(), question));
    outlooks.back().is_current =
        same_data(object, copy->document.root()) || (queue.in_tree != nullptr && queue.in_tree->path == current);
  }
  if (outlooks.empty()) outlooks.push_back(outlook_in({"none"}, object, question));
  return outlooks;
}

}  // namespace usher::inspect::fit
