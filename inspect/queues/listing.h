#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "policy/policy.h"
#include "view/cluster_view.h"
#include "view/queue_tree.h"

namespace usher::inspect::queues {

struct ListedQuota {
  std::string flavor;
  QueueQuota quota;
};

// A queue of any source, as `usher queues` shows it.
struct ListedQueue {
  std::size_t depth = 0;
  std::string name;
  std::string path;
  std::string_view type;  // parent or leaf; Cohort, ClusterQueue or LocalQueue
  std::string state = "running";
  const Queue* in_tree = nullptr;  // null for Kueue's
  std::vector<ListedQuota> quotas;
  std::vector<std::string> topology_levels;
  std::vector<std::string> node_labels;  // of its flavors
};

struct Listing {
  std::string_view source;
  std::vector<ListedQueue> queues;  // each before its children
  std::vector<std::string> placement;
  std::vector<std::string> notes;
};

// One for each source that has queues.
std::vector<Listing> list_queues(const Policy& policy, const ClusterView& cluster);

std::string listing_text(const std::vector<Listing>& listings);
std::string listing_json(const std::vector<Listing>& listings);

}  // namespace usher::inspect::queues
