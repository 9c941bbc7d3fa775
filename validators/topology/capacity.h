#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "model/node_index.h"
#include "model/workload.h"
#include "validators/queue/kueue_chain.h"
#include "validators/topology/topology_request.h"

namespace usher::validators {

// How many of a pod set's pods the domains of one flavor's Topology would hold if their nodes were empty.
// Depth 0 is the whole cluster, and depth i + 1 the Topology's level i.
class Capacity {
 public:
  // Keeps every product of a count and a capacity within 64 bits.
  static constexpr std::int64_t kMostPods = std::numeric_limits<std::int32_t>::max();

  struct Pods {
    const model::PodSet& pod_set;
    const model::Resources& requests;
    const model::NodeIndex::Groups& selected;
    const TopologyRequest& topology;
  };

  // `steps` is what the search may still spend, shared by all searches for one workload.
  Capacity(const model::NodeIndex& nodes, const model::NodeIndex::Domains& domains, const KueueFlavor& flavor,
           const Pods& pods, std::int64_t& steps);

  // What the largest domain at this depth holds, counted in whole slices and no further than `enough`.
  // Once the steps are spent, that is `enough`.
  std::int64_t largest(std::size_t depth, std::int64_t enough, bool in_slices = true);

 private:
  using Domain = model::NodeIndex::Domain;

  std::int64_t held_by(const Domain& domain, std::size_t depth, std::int64_t enough, bool in_slices);
  std::int64_t held_by_pool(const Domain& domain) const;
  std::int64_t held_by_node(std::size_t group);

  const model::NodeIndex& nodes_;
  const model::NodeIndex::Domains& domains_;
  const KueueFlavor& flavor_;
  Pods pods_;
  std::int64_t& steps_;
  bool node_by_node_;
  model::NodeIndex::Groups eligible_;
  std::vector<std::int64_t> slice_sizes_;  // by depth
  model::NodeIndex::Groups worked_out_;
  std::array<std::int32_t, model::NodeIndex::kMostGroups> per_node_{};
};

}  // namespace usher::validators
