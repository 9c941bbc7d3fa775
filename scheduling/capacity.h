#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scheduling/fitting.h"
#include "scheduling/room.h"

namespace usher::scheduling {

// How many of a pod set's pods the domains of one flavor's Topology would hold if their nodes were empty.
// Depth 0 is the whole cluster, and depth i + 1 the Topology's level i.
class Capacity {
 public:
  // `steps` is what the search may still spend, shared by all searches for one workload.
  Capacity(const Fitting& fitting, const PodSetDemand& pods, const KueueFlavor& flavor,
           const NodeIndex::Domains& domains, std::int64_t& steps);

  // What the largest domain at this depth holds, counted in whole slices and no further than `enough`.
  // Once the steps are spent, that is `enough`.
  std::int64_t largest(std::size_t depth, std::int64_t enough, bool in_slices = true);

  // The nodes on which Kueue could count on room for the pods.
  NodeSet nodes() const;
  // The fewest of `count` pods that come to lie on `contested` nodes, whichever domain at this depth they get.
  // Once the steps are spent, that is 0.
  std::int64_t fewest_on(const NodeSet& contested, std::size_t depth, std::int64_t count);

 private:
  using Domain = NodeIndex::Domain;

  std::int64_t largest_in(const Domain& domain, std::size_t at, std::size_t depth, std::int64_t enough, bool in_slices);
  std::int64_t held_by(const Domain& domain, std::size_t depth, std::int64_t enough, bool in_slices);
  std::int64_t held_in_sum(const Domain& domain) const;

  const NodeIndex& index_;
  const NodeIndex::Domains& domains_;
  const Resources& requests_;
  std::int64_t& steps_;
  bool node_by_node_;
  NodeSet allowed_;
  Room room_;
  std::vector<std::int64_t> slice_sizes_;  // by depth, down to the narrowest slice
};

}  // namespace usher::scheduling
