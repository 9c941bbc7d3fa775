#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/quantity.h"
#include "model/selectors.h"

namespace usher::cluster {

using Label = std::pair<std::string, std::string>;

// All that is kept of a node. Nodes share their equal parts, so equal parts have equal addresses.
struct NodeRecord {
  std::vector<std::shared_ptr<const Label>> labels;
  std::shared_ptr<const std::vector<model::Taint>> taints;
  std::shared_ptr<const model::Resources> allocatable;
  bool usable = true;
};
using NodePointer = std::shared_ptr<const NodeRecord>;

// Hands out one copy of each value, and in time forgets those that nobody holds.
template <class T>
class Interner {
 public:
  std::shared_ptr<const T> intern(T value, std::size_t hash) {
    for (auto [entry, end] = values_.equal_range(hash); entry != end; ++entry) {
      if (*entry->second == value) return entry->second;
    }
    if (values_.size() >= sweep_at_) {
      std::erase_if(values_, [](const auto& entry) { return entry.second.use_count() == 1; });
      sweep_at_ = values_.size() + values_.size() / 2 + 64;
    }
    return values_.emplace(hash, std::make_shared<const T>(std::move(value)))->second;
  }

 private:
  std::unordered_multimap<std::size_t, std::shared_ptr<const T>> values_;
  std::size_t sweep_at_ = 0;
};

class NodeReader {
 public:
  NodePointer read(const model::Value& object);

 private:
  Interner<Label> labels_;
  Interner<std::vector<model::Taint>> taints_;
  Interner<model::Resources> allocatables_;
};

}  // namespace usher::cluster
