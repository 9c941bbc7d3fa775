#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace usher {

// A node's position in a NodeIndex.
using NodeNumber = std::uint32_t;

// A set of nodes as the index stores it: a bit set without its empty words, so one hostname costs one word.
class PackedNodes {
 public:
  struct Word {
    std::size_t position = 0;
    std::uint64_t bits = 0;
  };

  PackedNodes() = default;
  explicit PackedNodes(std::vector<NodeNumber> nodes);

  // Nodes must be added in rising order.
  void add(NodeNumber node);
  std::size_t count() const;
  std::span<const Word> words() const { return words_; }

 private:
  std::vector<Word> words_;
};

// A set of nodes that a decision narrows down: one bit for each node of the cluster.
class NodeSet {
 public:
  NodeSet() = default;
  // An empty set in a cluster of this size. Sets that are combined must be of one cluster.
  explicit NodeSet(std::size_t cluster_size) : words_((cluster_size + 63) / 64) {}

  bool empty() const;
  std::size_t count() const;
  bool contains(NodeNumber node) const { return ((words_[node / 64] >> (node % 64)) & 1U) != 0; }
  bool is_within(const NodeSet& other) const;
  bool intersects(const PackedNodes& group) const;
  std::size_t count_in(const PackedNodes& group) const;

  // Calls `visit(node)` for each node that is also in `group`, until that returns false.
  template <class Visit>
  void visit_in(const PackedNodes& group, Visit visit) const {
    for (const auto& [position, bits] : group.words()) {
      for (std::uint64_t left = bits & words_[position]; left != 0; left &= left - 1) {
        if (!visit(static_cast<NodeNumber>(position * 64) + static_cast<NodeNumber>(std::countr_zero(left)))) return;
      }
    }
  }

  void add(const PackedNodes& group);
  void add(const NodeSet& other);
  void keep(const PackedNodes& group);
  void keep(const NodeSet& other);
  void remove(const PackedNodes& group);
  void remove(const NodeSet& other);
  void remove(NodeNumber node) { words_[node / 64] &= ~(std::uint64_t{1} << (node % 64)); }
  void clear();

  bool operator==(const NodeSet&) const = default;

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace usher
