#pragma once

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "view/cluster_view.h"

namespace usher::cluster {

// The cohorts above a view's ClusterQueues, and so the most that each queue can get. It points into the view's records.
class CohortForest {
 public:
  explicit CohortForest(const ClusterView& view);

  // Fills in the queue's cohorts and each Quota::most.
  void complete(ClusterQueue& queue) const;

 private:
  using Key = std::pair<std::string_view, std::string_view>;  // flavor and resource

  struct Pool {
    Quantity total;  // its own quota, and what its members lend
    Quantity borrowing_limit = Quantity::unlimited();
    Quantity lending_limit = Quantity::unlimited();
  };

  struct Cohort {
    std::string_view name;
    Cohort* parent = nullptr;
    bool rooted = false;  // false in a cycle, and below one
    std::vector<Cohort*> children;
    std::map<Key, Pool> pools;
  };

  Cohort& named(std::string_view name);
  void lend_upwards();

  std::map<std::string_view, Cohort> cohorts_;
};

}  // namespace usher::cluster
