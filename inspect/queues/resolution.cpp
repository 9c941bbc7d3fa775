#include "inspect/queues/resolution.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/keys.h"
#include "base/text.h"
#include "validators/queue/kueue_chain.h"
#include "validators/queue/tree/resolve.h"

namespace usher::inspect::queues {
namespace {

namespace trees = validators::trees;
using Result = Resolution::Result;

template <class Resolve>
Resolution in_tree(std::string_view source, trees::Question question, const Resolve& resolve) {
  Resolution resolution{.source = source};
  question.steps = &resolution.steps;
  validators::Placement placement = resolve(question);
  if (placement.outcome == trees::Outcome::kPlaced || placement.outcome == trees::Outcome::kRedirected) {
    resolution.result = Result::kPlaced;
  } else if (trees::is_refused(placement) && !placement.only_probable) {
    resolution.result = Result::kRefused;
  }
  resolution.path = std::move(placement.path);
  resolution.message = std::move(placement.message);
  resolution.hint = std::move(placement.hint.text);
  return resolution;
}

Resolution in_policy(const Policy& policy, trees::Question question) {
  question.key = policy.queues.key;
  Resolution resolution = in_tree("policy", question, [&](const trees::Question& asked) {
    return trees::resolve_in_policy(policy.queues.tree.get(), asked);
  });
  if (resolution.result == Result::kRefused && resolution.message.empty()) {
    resolution.message = policy.queues.required ? "a queue is required" : "the workload gets no queue, and needs none";
    if (!policy.queues.required) resolution.result = Result::kUndetermined;
  }
  return resolution;
}

// Follows LocalQueue, ClusterQueue, flavors and topologies.
class KueueWalk {
 public:
  KueueWalk(const ClusterView& cluster, std::string_view namespace_name)
      : cluster_(cluster), namespace_name_(namespace_name) {}

  Resolution run(std::string_view name) {
    if (name.empty()) step("no queue is named, so Kueue looks for the LocalQueue \"default\"");
    const LocalQueue* local = local_queue(name.empty() ? "default" : name);
    if (local == nullptr && name.empty()) {
      resolution_ = {
          "kueue", resolution_.steps, Result::kUndetermined, {}, "there is none, so Kueue leaves the workload alone"};
    }
    const auto cluster_queues = cluster_.get<ClusterQueue>();
    if (local == nullptr || !cluster_queues) return resolution_;
    const ClusterQueue* queue = cluster_queues.find(local->cluster_queue);
    if (queue == nullptr) {
      refuse_missing("ClusterQueue", local->cluster_queue);
      return resolution_;
    }
    if (!queue->cohorts.empty()) step(fmt::format("that is in the cohort {}", fmt::join(queue->cohorts, " > ")));
    resolution_.path = validators::kueue_path(*queue, local->cluster_queue, name.empty() ? "default" : name);
    resolution_.result = Result::kPlaced;
    if (local->on_hold || queue->on_hold) {
      resolution_.message = fmt::format("the {} is on hold", local->on_hold ? "LocalQueue" : "ClusterQueue");
    }
    check_namespace(*queue);
    for (const ResourceGroup& group : queue->resource_groups) {
      for (const FlavorQuotas& quotas : group.flavors) check_flavor(quotas.flavor);
    }
    return resolution_;
  }

 private:
  void step(std::string text) { resolution_.steps.push_back(std::move(text)); }

  void refuse(std::string message, std::string hint) {
    if (resolution_.result == Result::kRefused) return;
    resolution_.result = Result::kRefused;
    resolution_.message = std::move(message);
    resolution_.hint = std::move(hint);
  }

  void refuse_missing(std::string_view kind, std::string_view name) {
    refuse(fmt::format("the {} {} does not exist", kind, quote(name)), "ask the cluster's administrator to create it");
  }

  const LocalQueue* local_queue(std::string_view name) {
    const auto queues = cluster_.get<LocalQueue>(namespace_name_);
    if (const auto* local = queues.find(name)) {
      step(fmt::format("the LocalQueue {}/{} leads to the ClusterQueue {}", namespace_name_, name,
                       local->cluster_queue));
      return local;
    }
    const std::vector<std::string_view> names = queues.names();
    const std::vector<std::string_view> nearest = nearest_names(name, names);
    refuse(fmt::format("namespace {} has no LocalQueue {}", quote(namespace_name_), quote(name)),
           names.empty() ? "it has none at all; --namespace chooses another"
                         : "write one of: " + list_of(nearest.empty() ? names : nearest));
    return nullptr;
  }

  void check_namespace(const ClusterQueue& queue) {
    const auto& selector = queue.namespace_selector;
    const std::optional<bool> selects = selector ? selects_namespace(*selector, namespace_name_, cluster_) : false;
    if (selects == true) {
      step(fmt::format("it takes work from namespace {}", namespace_name_));
    } else if (!selects) {
      step(fmt::format("whether it takes work from namespace {} depends on that namespace's labels", namespace_name_));
      resolution_.result = Result::kUndetermined;
    } else {
      refuse(fmt::format("the ClusterQueue's namespaceSelector leaves out namespace {}", quote(namespace_name_)),
             "ask the cluster's administrator for access");
    }
  }

  void check_flavor(const std::string& name) {
    const auto flavors = cluster_.get<ResourceFlavor>();
    const auto topologies = cluster_.get<Topology>();
    if (!flavors) return;
    const ResourceFlavor* flavor = flavors.find(name);
    if (flavor == nullptr) return refuse_missing("ResourceFlavor", name);
    if (flavor->topology.empty() || !topologies) return step("it has the flavor " + name);
    const Topology* topology = topologies.find(flavor->topology);
    if (topology == nullptr) return refuse_missing("Topology", flavor->topology);
    step(fmt::format("it has the flavor {}, with the levels {}", name, fmt::join(topology->levels, " > ")));
  }

  const ClusterView& cluster_;
  std::string_view namespace_name_;
  Resolution resolution_{.source = "kueue"};
};

}  // namespace

std::string_view name_of(Result result) {
  constexpr std::array<std::string_view, 3> kNames{"placed", "undetermined", "refused"};
  return kNames.at(static_cast<std::size_t>(result));
}

std::vector<Resolution> resolve_name(std::string_view name, const User* user, std::string_view namespace_name,
                                     const validators::Context& context) {
  const ClusterView& cluster = context.cluster;
  const auto question = [&](trees::Source source, std::string_view key) {
    return trees::Question{source, name, key, user, namespace_name};
  };
  std::vector<Resolution> resolutions;
  if (context.policy.queues.tree) {
    resolutions.push_back(in_policy(context.policy, question(trees::Source::kPolicy, {})));
  }
  if (cluster.get<LocalQueue>(namespace_name) && !cluster.namespaces_with(LocalQueue::kCollection).empty()) {
    resolutions.push_back(KueueWalk(cluster, namespace_name).run(name));
  }
  if (cluster.yunikorn) {
    resolutions.push_back(in_tree("yunikorn", question(trees::Source::kYuniKorn, keys::kYuniKornQueue),
                                  [&](const auto& asked) { return trees::resolve_in_yunikorn(cluster, asked); }));
  }
  if (cluster.volcano) {
    resolutions.push_back(in_tree("volcano", question(trees::Source::kVolcano, "queue"), [&](const auto& asked) {
      return trees::resolve_in_volcano(cluster.volcano.get(), asked, true);
    }));
  }
  if (cluster.kai) {
    resolutions.push_back(in_tree("kai", question(trees::Source::kKai, "kai.scheduler/queue"),
                                  [&](const auto& asked) { return trees::resolve_in_kai(*cluster.kai, asked); }));
  }
  return resolutions;
}

std::string resolution_text(const std::vector<Resolution>& resolutions) {
  std::string text;
  for (const Resolution& resolution : resolutions) {
    text += fmt::format("{}{}:\n", text.empty() ? "" : "\n", resolution.source);
    std::size_t number = 0;
    for (const std::string& step : resolution.steps) {
      text += fmt::format("  {}. {}\n", ++number, printable(step));
    }
    const bool shows_path = resolution.result != Result::kRefused && !resolution.path.empty();
    const std::string& gist = shows_path ? resolution.path : resolution.message;
    text += fmt::format("  {}{}{}\n", name_of(resolution.result), gist.empty() ? "" : ": ", printable(gist));
    if (shows_path && !resolution.message.empty()) text += fmt::format("  warning: {}\n", resolution.message);
    for (const std::string_view line : split(resolution.hint, '\n')) {
      if (!line.empty()) text += fmt::format("    {}\n", line);
    }
  }
  return text;
}

}  // namespace usher::inspect::queues
