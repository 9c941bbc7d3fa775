#include "view/node_set.h"

#include <algorithm>
#include <cassert>
#include <functional>

namespace usher {

PackedNodes::PackedNodes(std::vector<NodeNumber> nodes) {
  std::ranges::sort(nodes);
  for (const NodeNumber node : nodes) add(node);
}

void PackedNodes::add(NodeNumber node) {
  assert(words_.empty() || words_.back().position <= node / 64);
  if (words_.empty() || words_.back().position != node / 64) words_.push_back({.position = node / 64});
  words_.back().bits |= std::uint64_t{1} << (node % 64);
}

std::size_t PackedNodes::count() const {
  std::size_t nodes = 0;
  for (const Word& word : words_) nodes += static_cast<std::size_t>(std::popcount(word.bits));
  return nodes;
}

bool NodeSet::empty() const {
  return std::ranges::all_of(words_, [](std::uint64_t word) { return word == 0; });
}

std::size_t NodeSet::count() const {
  std::size_t nodes = 0;
  for (const std::uint64_t word : words_) nodes += static_cast<std::size_t>(std::popcount(word));
  return nodes;
}

bool NodeSet::is_within(const NodeSet& other) const {
  return std::ranges::equal(words_, other.words_, [](auto own, auto theirs) { return (own & ~theirs) == 0; });
}

bool NodeSet::intersects(const PackedNodes& group) const {
  return std::ranges::any_of(group.words(), [&](const auto& word) { return (words_[word.position] & word.bits) != 0; });
}

std::size_t NodeSet::count_in(const PackedNodes& group) const {
  std::size_t nodes = 0;
  for (const auto& [position, bits] : group.words()) {
    if (const std::uint64_t both = words_[position] & bits; both != 0) {
      nodes += static_cast<std::size_t>(std::popcount(both));
    }
  }
  return nodes;
}

void NodeSet::add(const PackedNodes& group) {
  for (const auto& [position, bits] : group.words()) words_[position] |= bits;
}

void NodeSet::add(const NodeSet& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
}

void NodeSet::keep(const PackedNodes& group) {
  if (const std::span<const PackedNodes::Word> dense = group.words(); dense.size() == words_.size()) {
    std::ranges::transform(words_, dense, words_.begin(), std::bit_and(), {}, &PackedNodes::Word::bits);
    return;
  }
  std::size_t next = 0;
  for (const auto& [position, bits] : group.words()) {
    while (next < position) words_[next++] = 0;
    words_[next++] &= bits;
  }
  while (next < words_.size()) words_[next++] = 0;
}

void NodeSet::keep(const NodeSet& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
}

void NodeSet::remove(const PackedNodes& group) {
  for (const auto& [position, bits] : group.words()) words_[position] &= ~bits;
}

void NodeSet::remove(const NodeSet& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
}

void NodeSet::clear() { std::ranges::fill(words_, 0); }

}  // namespace usher
