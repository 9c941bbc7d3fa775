#include "inspect/queues/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "validators/queue/kueue_chain.h"

namespace usher::inspect::queues {
namespace {

void add_subtree(const Queue& queue, std::size_t depth, Listing& listing) {
  ListedQueue listed{.depth = depth,
                     .name = queue.name,
                     .path = queue.path,
                     .type = queue.is_leaf ? "leaf" : "parent",
                     .state = queue.stopped_by == nullptr ? "running" : "stopped",
                     .in_tree = &queue};
  for (const QueueQuota& quota : queue.quotas) listed.quotas.push_back({{}, quota});
  listing.queues.push_back(std::move(listed));
  for (const Queue* child : queue.children) add_subtree(*child, depth + 1, listing);
}

Listing tree_listing(std::string_view source, const QueueTree& tree) {
  Listing listing{.source = source, .notes = tree.gaps};
  add_subtree(tree.root(), 0, listing);
  for (const Mapping& mapping : tree.mappings.all()) listing.placement.push_back(mapping.text());
  for (const YuniKornRule& rule : tree.rules) listing.placement.push_back(rule.text);
  if (tree.override_specified) listing.notes.emplace_back("a placement rule overrides the queue that a workload names");
  return listing;
}

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (!contains(list, item)) list.push_back(item);
}

class KueueLister {
 public:
  explicit KueueLister(const ClusterView& cluster) : cluster_(cluster) {}

  Listing list() {
    for (const auto& [name, queue] : cluster_.get<ClusterQueue>().all()) add_cluster_queue(name, *queue);
    for (const std::string_view namespace_name : cluster_.namespaces_with(LocalQueue::kCollection)) {
      for (const auto& [name, queue] : cluster_.get<LocalQueue>(namespace_name).all()) {
        add_local_queue(namespace_name, name, *queue);
      }
    }
    for (auto& entry : sorted_) listing_.queues.push_back(std::move(entry.second));
    std::ranges::sort(listing_.notes);
    return std::move(listing_);
  }

 private:
  ListedQueue& entry(const std::vector<std::string>& names, std::string_view type) {
    ListedQueue& listed = sorted_[names];
    listed.depth = names.size() - 1;
    listed.name = names.back();
    listed.path = "root";
    for (const std::string& name : names) listed.path += '.' + without_dots(name);
    listed.type = type;
    return listed;
  }

  void add_cluster_queue(std::string_view name, const ClusterQueue& queue) {
    std::vector<std::string> names;
    for (const std::string& cohort : queue.cohorts) {
      names.push_back(cohort);
      entry(names, "Cohort");
    }
    names.emplace_back(name);
    ListedQueue& listed = entry(names, "ClusterQueue");
    if (queue.on_hold) listed.state = "on hold";
    for (const ResourceGroup& group : queue.resource_groups) {
      for (const FlavorQuotas& flavor : group.flavors) add_flavor(flavor, listed);
    }
  }

  void add_flavor(const FlavorQuotas& quotas, ListedQueue& listed) {
    for (const Quota& quota : quotas.quotas) {
      const bool bounded = quota.most != Quantity::unlimited();
      listed.quotas.push_back(
          {quotas.flavor, {quota.resource, quota.nominal.text(), bounded ? quota.most.text() : ""}});
    }
    const auto flavors = cluster_.get<ResourceFlavor>();
    const auto topologies = cluster_.get<Topology>();
    if (!flavors) return;
    const auto* flavor = flavors.find(quotas.flavor);
    if (flavor == nullptr) return note_missing("ClusterQueue " + listed.name, "ResourceFlavor", quotas.flavor);
    for (const auto& [key, value] : flavor->node_labels) add_once(listed.node_labels, fmt::format("{}={}", key, value));
    if (flavor->topology.empty() || !topologies) return;
    const auto* topology = topologies.find(flavor->topology);
    if (topology == nullptr) return note_missing("ClusterQueue " + listed.name, "Topology", flavor->topology);
    for (const std::string& level : topology->levels) add_once(listed.topology_levels, level);
  }

  void add_local_queue(std::string_view namespace_name, std::string_view name, const LocalQueue& queue) {
    const auto cluster_queues = cluster_.get<ClusterQueue>();
    const auto* above = cluster_queues.find(queue.cluster_queue);
    std::vector<std::string> names = above == nullptr ? std::vector<std::string>() : above->cohorts;
    names.push_back(queue.cluster_queue);
    const std::string qualified = fmt::format("{}/{}", namespace_name, name);
    if (above == nullptr) entry(names, "ClusterQueue").state = cluster_queues ? "missing" : "unknown";
    names.push_back(qualified);
    ListedQueue& listed = entry(names, "LocalQueue");
    listed.path = validators::kueue_path(above == nullptr ? ClusterQueue() : *above, queue.cluster_queue, name);
    if (queue.on_hold) listed.state = "on hold";
  }

  void note_missing(const std::string& holder, std::string_view kind, std::string_view name) {
    listing_.notes.push_back(fmt::format("{} needs the {} {}, which does not exist", holder, kind, quote(name)));
  }

  const ClusterView& cluster_;
  Listing listing_{.source = "kueue"};
  std::map<std::vector<std::string>, ListedQueue> sorted_;
};

}  // namespace

std::vector<Listing> list_queues(const Policy& policy, const ClusterView& cluster) {
  std::vector<Listing> listings;
  if (policy.queues.tree) {
    listings.push_back(tree_listing("policy", *policy.queues.tree));
    listings.back().queues.front().topology_levels = policy.topology_levels;
  }
  if (Listing kueue = KueueLister(cluster).list(); !kueue.queues.empty()) listings.push_back(std::move(kueue));
  if (cluster.yunikorn) listings.push_back(tree_listing("yunikorn", *cluster.yunikorn));
  if (cluster.volcano) listings.push_back(tree_listing("volcano", *cluster.volcano));
  if (cluster.kai) listings.push_back(tree_listing("kai", *cluster.kai));
  return listings;
}

}  // namespace usher::inspect::queues
