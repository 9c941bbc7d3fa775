#include "cluster/index_nodes.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>

#include "cluster/amounts.h"
#include "cluster/domains.h"

namespace usher::cluster {
namespace {

using model::NodeIndex;

// One property of the nodes that have it. Its values are numbered as they first occur.
struct Column {
  struct Cell {
    std::uint32_t node = 0;
    std::uint32_t value = 0;
  };
  std::vector<Cell> cells;
  std::vector<const Label*> labels;  // by value, where the property is a label
};
using LabelColumns = std::map<std::string_view, Column>;

template <class Property>
Column column_of(std::span<const NodePointer> nodes, Property property) {
  std::map<decltype(property(*nodes.front())), std::uint32_t> numbers;
  Column column;
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    column.cells.push_back({node, numbers.try_emplace(property(*nodes[node]), numbers.size()).first->second});
  }
  return column;
}

LabelColumns label_columns(std::span<const NodePointer> nodes) {
  LabelColumns columns;
  std::unordered_map<const Label*, std::pair<Column*, std::uint32_t>> places;
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    for (const auto& label : nodes[node]->labels) {
      auto& [column, value] = places[label.get()];
      if (column == nullptr) {
        column = &columns[label->first];
        value = static_cast<std::uint32_t>(column->labels.size());
        column->labels.push_back(label.get());
      }
      if (column->cells.empty() || column->cells.back().node != node) column->cells.push_back({node, value});
    }
  }
  return columns;
}

// Equal for machines of one type, whose memory differs by a little. Steps are 19% wide.
auto rough_size(const NodeRecord& node) {
  std::vector<std::pair<std::string_view, long>> size;
  for (const model::Resource& resource : *node.allocatable) {
    size.emplace_back(resource.name, std::lround(4 * std::log2(resource.amount.approximate())));
  }
  return size;
}

// The nodes in groups, which are split by one property after another.
class Partition {
 public:
  explicit Partition(std::size_t nodes) : group_of_(nodes, 0), sizes_{nodes} {}

  const std::vector<std::uint32_t>& group_of() const { return group_of_; }
  std::size_t group_count() const { return sizes_.size(); }

  // Makes the nodes of each group agree on the column, unless that takes more than `most` groups.
  bool split(const Column& column, std::size_t most) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> parts;  // by group and value: how many nodes
    for (const Column::Cell& cell : column.cells) {
      ++parts[{group_of_[cell.node], cell.value}];
      if (parts.size() > NodeIndex::kMostGroups) return false;
    }
    std::vector<std::size_t> sizes = sizes_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> moves;
    for (const auto& [part, count] : parts) {
      // What is left of a group at the end keeps its number.
      const bool is_rest = count == sizes[part.first];
      moves[part] = is_rest ? part.first : static_cast<std::uint32_t>(sizes.size());
      if (is_rest) continue;
      sizes[part.first] -= count;
      sizes.push_back(count);
    }
    if (sizes.size() > std::max(most, sizes_.size())) return false;
    for (const Column::Cell& cell : column.cells) group_of_[cell.node] = moves[{group_of_[cell.node], cell.value}];
    sizes_ = std::move(sizes);
    return true;
  }

 private:
  std::vector<std::uint32_t> group_of_;
  std::vector<std::size_t> sizes_;
};

// Splits by what matters most first, so that a large cluster gives up only what matters least.
void split_by_labels_and_size(Partition& partition, std::span<const NodePointer> nodes, const LabelColumns& columns,
                              const NodeLayout& layout, NodeIndex& index) {
  std::vector<const LabelColumns::value_type*> order;
  for (const auto& column : columns) order.push_back(&column);
  std::ranges::sort(order, {},
                    [](const auto* column) { return std::pair(column->second.labels.size(), column->first); });
  const auto split_by_keys = [&](bool of_flavors) {
    for (const auto* column : order) {
      if (layout.flavor_keys.contains(column->first) != of_flavors) continue;
      index.keys[std::string(column->first)].exact = partition.split(column->second, NodeIndex::kMostGroups);
    }
  };
  split_by_keys(true);
  partition.split(column_of(nodes, rough_size), NodeIndex::kMostGroups);
  split_by_keys(false);
  partition.split(column_of(nodes, [](const NodeRecord& node) { return node.allocatable.get(); }),
                  NodeIndex::kMostGroups);
}

void describe_groups(const Partition& partition, std::span<const NodePointer> nodes, const LabelColumns& columns,
                     NodeIndex& index) {
  index.groups.resize(partition.group_count());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    NodeIndex::Group& group = index.groups[partition.group_of()[node]];
    if (group.taints.empty()) group.taints = *nodes[node]->taints;
    group.usable = nodes[node]->usable;
    merge_amounts(group.allocatable, *nodes[node]->allocatable, std::greater());
  }
  for (NodeIndex::Group& group : index.groups) {
    const auto twin = std::ranges::find_if(index.groups, [&](const NodeIndex::Group& other) {
      return other.allocatable == group.allocatable && other.taints == group.taints;
    });
    group.twin = static_cast<std::uint32_t>(twin - index.groups.begin());
  }
  for (const auto& [name, column] : columns) {
    NodeIndex::Key& key = index.keys[std::string(name)];
    std::vector<NodeIndex::Groups*> values;
    key.values.reserve(column.labels.size());
    values.reserve(column.labels.size());
    for (const Label* label : column.labels) values.push_back(&key.values[label->second]);
    for (const Column::Cell& cell : column.cells) {
      key.present.set(partition.group_of()[cell.node]);
      values[cell.value]->set(partition.group_of()[cell.node]);
    }
  }
}

// For each usable node that has a value at each level: those values, then its group.
std::vector<DomainPath> domain_paths(const Partition& partition, std::span<const NodePointer> nodes,
                                     const LabelColumns& columns, std::span<const std::string> levels) {
  std::vector<DomainPath> paths(nodes.size());
  for (const std::string& level : levels) {
    const auto column = columns.find(level);
    if (column == columns.end()) return {};
    for (const Column::Cell& cell : column->second.cells) paths[cell.node].push_back(cell.value);
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node]->usable) paths[node].push_back(partition.group_of()[node]);
  }
  std::erase_if(paths, [&](const DomainPath& path) { return path.size() <= levels.size(); });
  return paths;
}

}  // namespace

std::shared_ptr<const NodeIndex> index_nodes(std::span<const NodePointer> nodes, const NodeLayout& layout) {
  if (nodes.empty()) return nullptr;
  Partition partition(nodes.size());
  const auto state = [](const NodeRecord& node) { return std::pair(node.taints.get(), node.usable); };
  if (!partition.split(column_of(nodes, state), NodeIndex::kMostGroups)) return nullptr;

  auto index = std::make_shared<NodeIndex>();
  index->node_count = nodes.size();
  const LabelColumns columns = label_columns(nodes);
  split_by_labels_and_size(partition, nodes, columns, layout, *index);
  describe_groups(partition, nodes, columns, *index);
  for (const auto& [name, levels] : layout.topology_levels) {
    index->topologies[name] = fold_domains(domain_paths(partition, nodes, columns, levels), levels.size());
  }
  return index;
}

}  // namespace usher::cluster
