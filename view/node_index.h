#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/quantity.h"
#include "base/selectors.h"
#include "base/text.h"
#include "view/gpu_cards.h"
#include "view/node_set.h"

namespace usher {

// The cluster's nodes, as a set for each label, taint, size and topology domain. Every answer is exact, and takes a
// few operations on bit sets instead of a walk over the nodes.
struct NodeIndex {
  struct Key {
    PackedNodes present;
    ByName<PackedNodes> values;
  };

  struct Tainted {
    Taint taint;
    PackedNodes nodes;
  };

  // The nodes that offer one resource, largest first.
  struct Offer {
    std::vector<NodeNumber> nodes;
    std::vector<Quantity> amounts;
    std::size_t step = 1;
    std::vector<PackedNodes> largest;  // largest[i] holds the first (i + 1) * step nodes
  };

  // A block, a rack or a host. Its parts are a range of the next level's domains.
  struct Domain {
    PackedNodes nodes;
    std::size_t first_part = 0;
    std::size_t part_count = 0;
  };

  // A Kueue Topology's nodes: Ready, not cordoned, and with each level's label. levels[0] holds one domain, the whole
  // cluster, and levels[i + 1] the domains of level i, in the order of their label values.
  struct Domains {
    std::vector<std::vector<Domain>> levels;
  };

  // The nodes on which HAMi shares the same cards.
  struct SharedGpus {
    std::shared_ptr<const std::vector<GpuCard>> cards;
    PackedNodes nodes;
  };

  std::size_t node_count = 0;
  PackedNodes every_node;
  Key names;
  ByName<Key> keys;
  std::vector<Tainted> taints;  // by key. A cordon counts as its taint
  ByName<Offer> offers;
  PackedNodes of_unknown_size;                          // written by hand, without a status
  std::vector<std::shared_ptr<const Resources>> sizes;  // what each node can allocate
  ByName<Domains> topologies;
  // The nodes' labels show GKE, EKS, AKS or OKE.
  bool is_managed_service = false;
  std::string cluster_api_name;  // of this cluster, if Cluster API made its nodes
  std::vector<SharedGpus> shared_gpus;

  NodeSet all() const;
  // The nodes that have all of the labels.
  NodeSet labelled(const Labels& labels) const;
  // Unlimited where the node does not say: for any resource if its size is unknown, and for a missing "pods".
  Quantity allocatable(NodeNumber node, std::string_view resource) const;
  // The most that one of `nodes` has.
  Quantity largest(const NodeSet& nodes, std::string_view resource) const;
  // No more than `nodes` have together. It takes each of them for the smallest node that offers the resource.
  Quantity least_in_sum(const NodeSet& nodes, std::string_view resource) const;

  // Each of these narrows `nodes`.
  void keep_labelled(NodeSet& nodes, std::string_view key, std::string_view value) const;
  void keep_labelled(NodeSet& nodes, const Labels& labels) const;
  void keep_matching(NodeSet& nodes, const Requirement& requirement) const;
  // For `matchFields`, which can only test the node's name.
  void keep_named(NodeSet& nodes, const Requirement& requirement) const;
  void keep_offering(NodeSet& nodes, std::string_view resource, Quantity amount) const;
};

}  // namespace usher
