#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/quantity.h"
#include "base/selectors.h"
#include "base/text.h"
#include "view/node_set.h"

namespace usher {

// The nodes that one pool could make. What it does not rule out is possible. A node that exists is the simplest case,
// with one value for each label, one size and a count of one; the NodeIndex holds those.
struct NodeTemplate {
  // A label whose number is the node's capacity of a resource, in `unit`s.
  struct SizeLabel {
    std::string key;
    std::string resource;
    Quantity unit = Quantity::units(1);
  };

  std::string kind;  // as messages call the pool: NodePool, ComputeClass
  std::string pool;

  // Each node meets all of these, and a pod's requirements choose among the values that they leave.
  std::vector<Requirement> labels;
  // Other keys that a node may have, with any value. Each may hold `*`.
  std::vector<std::string> open_keys;
  // It also makes any label for which the pod has a toleration of the same key.
  bool makes_tolerated_labels = false;
  std::vector<Taint> taints;

  // The most that one node has. A resource that is not listed is unknown, unless it is a device and all those are.
  Resources size;
  bool lists_all_devices = false;
  // `size` is that of the machine, of which the kubelet keeps some CPU and memory.
  bool size_is_capacity = false;
  std::vector<SizeLabel> size_labels;

  // Bounds on all the pool's nodes together, those that exist included.
  Resources limits;
  std::optional<std::int64_t> most_nodes;
  // How many nodes it has. Where that is not known, they are those with all of `node_labels`.
  std::optional<std::int64_t> existing;
  Labels node_labels;
  // Its autoscaler models a new node on one that exists, whatever is described here.
  bool copies_its_nodes = false;
  // Why it makes no node at all; empty if it does.
  std::string stopped_because;

  bool names_key(std::string_view key) const;
  bool leaves_open(std::string_view key) const;
  // Each becomes a requirement for that one value.
  void add_labels(const Labels& fixed);
  // Leaves open what any cloud says of a machine: its zone, type, architecture and the like.
  void open_well_known_keys();
};

// A pool that the policy describes, since the cluster does not.
struct DescribedPool : NodeTemplate {
  // Its names in the cluster autoscaler's status. It may hold `*`. Empty: those that end in the pool's name.
  std::string node_group;
};

// One of the cluster autoscaler's groups, of which its status gives only the name and the sizes.
struct NodeGroup {
  std::string name;
  std::int64_t existing = 0;
  std::int64_t most = 0;
  std::size_t stem_size = 0;  // of the name without the hash that a cloud appends

  static NodeGroup named(std::string name, std::int64_t existing, std::int64_t most);
  bool is(const DescribedPool& pool) const;
};

// The nodes that a cluster's autoscalers could add.
struct NodePools {
  // The templates that could give a node each value of one key, by their positions.
  struct Key {
    ByName<PackedNodes> listing;
    PackedNodes any_value;
  };

  std::vector<NodeTemplate> templates;
  PackedNodes every_template;
  ByName<Key> keys;  // only those that some template names
  // The groups that can grow, and that no template describes.
  std::vector<NodeGroup> groups;
  // An autoscaler whose pools cannot be read, such as "Karpenter"; empty if there is none.
  std::string unread_autoscaler;
  // What a pool of unknown shape might make: anything but the labels that belong to the pools above.
  std::vector<NodeTemplate> of_unknown_shape;

  void index_keys();
};

// The pod that a DaemonSet puts on each node that it selects.
struct NodeDaemon {
  // A node must meet all the requirements of one term.
  std::vector<std::vector<Requirement>> terms;
  std::vector<Toleration> tolerations;
  Resources requests;
};

// Kubernetes or an autoscaler puts it on a node for a while, so that a new node would not have it.
bool is_passing_taint(const Taint& taint);
// An extended resource, such as nvidia.com/gpu.
inline bool is_device(std::string_view resource) { return resource.find('/') != std::string_view::npos; }

}  // namespace usher
