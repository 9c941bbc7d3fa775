#include "validators/queue/tree/claims.h"
#include "validators/queue/tree/hints.h"
#include "validators/queue/tree/resolve.h"
#include "view/scheduler_queues.h"

namespace usher::validators::trees {

Placement resolve_in_kai(const QueueTree& tree, const Question& question) {
  const std::string_view name = question.name.empty() ? "default-queue" : question.name;
  const auto named = tree.named(name);
  if (name == "root" || (!named.empty() && named.front()->unchecked)) return question.answer(Outcome::kUndetermined);
  if (named.empty()) {
    Placement missing =
        question.answer(Outcome::kUnknown, fmt::format("the KAI scheduler has no queue named {}", quote(name)),
                        question.name.empty() ? leaves_hint(tree.root(), question) : nearest_hint(tree, question));
    missing.rests_on = {object_name<KaiQueue>(name)};
    missing.queue_is_missing = true;
    // Run:ai's projects, and another webhook, may give a pod its queue later.
    missing.only_probable = question.name.empty();
    return missing;
  }
  const Queue& queue = *named.front();
  question.step("the Queue {} is {}", quote(name), queue.path);
  if (!queue.is_leaf) {
    Placement parent =
        question.answer(Outcome::kNotALeaf,
                        fmt::format("the KAI scheduler's queue {} is a parent, and only leaves take work", quote(name)),
                        leaves_hint(queue, question));
    parent.rests_on = {object_name<KaiQueue>()};
    return parent;
  }
  Placement placement = question.answer(Outcome::kPlaced);
  placement.path = queue.path;
  placement.queue = &queue;
  return placement;
}

std::optional<Placement> place_in_kai(const Workload& workload, const PodSet& pods, const ClusterView& cluster) {
  constexpr std::string_view kLabel = "kai.scheduler/queue";
  if (cluster.kai == nullptr || scheduler_of(workload.owner_of(pods), pods) != "kai-scheduler") return std::nullopt;
  // Such a pod is in the queue of the PodGroup that it names.
  if (workload.kind->is_pod() && pods.metadata.annotations.has("pod-group-name")) return std::nullopt;
  // The topmost owner's label comes before the pod's own. Under a CronJob, KAI takes each Job for the topmost.
  const StringMap& owners =
      (workload.kind->queue_site == QueueSite::kJobTemplate ? pods.job_metadata : workload.metadata).labels;
  const StringMap& labels = owners.has(kLabel) ? owners : pods.metadata.labels;
  if (!labels.has(kLabel) && (pods.unknown.metadata || labels.has("project") || owners.has("project")))
    return std::nullopt;
  Placement placement = resolve_in_kai(*cluster.kai, {Source::kKai, labels[kLabel].text(), kLabel});
  placement.field = labels.has(kLabel) ? workload.path_of(labels[kLabel]) : labels.path(*workload.object).child(kLabel);
  placement.pods = &pods;
  return placement;
}

}  // namespace usher::validators::trees
