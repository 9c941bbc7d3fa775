#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "model/quantity.h"
#include "model/selectors.h"
#include "model/text.h"

namespace usher::model {

// The nodes, folded into a bounded number of groups so that no decision walks them. In a small cluster each node is a
// group. In a large one, keys with many values (the hostname, a rack) no longer tell groups apart, and answers that
// involve them err towards "some node may match": rules report only what is impossible.
struct NodeIndex {
  static constexpr std::size_t kMostGroups = 256;
  using Groups = std::bitset<kMostGroups>;

  // Nodes with the same taints, state and exact labels.
  struct Group {
    std::vector<Taint> taints;
    Resources allocatable;  // of one node: the most that any of them has
    bool usable = true;     // Ready and not cordoned
    // The first group with the same taints and allocatable. Its nodes hold as many pods as these do.
    std::uint32_t twin = 0;
  };

  struct Key {
    bool exact = true;      // all nodes of a group agree on it
    Groups present;         // groups in which some node has the key
    ByName<Groups> values;  // groups in which some node has this value
  };

  // A topology domain. Domains of one level with equal contents are stored once.
  struct Domain {
    struct Part {
      std::uint32_t index = 0;  // a domain of the next level; at the last level, a group
      std::uint32_t count = 0;
    };
    std::vector<Part> parts;
    Groups groups;  // all that occur below it
  };

  // The usable nodes that carry each level's label. levels[0] holds one domain, the whole cluster; levels[i + 1] the
  // domains of the Topology's level i, those with the most nodes first.
  struct Domains {
    std::vector<std::vector<Domain>> levels;
  };

  std::size_t node_count = 0;
  std::vector<Group> groups;
  ByName<Key> keys;
  ByName<Domains> topologies;

  Groups all() const;
  Groups with_label(std::string_view key, std::string_view value) const;
  // The groups in which some node may meet `requirement`.
  Groups matching(const Requirement& requirement) const;
};

}  // namespace usher::model
