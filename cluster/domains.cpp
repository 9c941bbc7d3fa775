#include "cluster/domains.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace usher::cluster {
namespace {

const Label* label_with_key(const NodeRecord& node, std::string_view key) {
  const auto found = std::ranges::find_if(node.labels, [&](const auto& label) { return label->first == key; });
  return found == node.labels.end() ? nullptr : found->get();
}

}  // namespace

NodeIndex::Domains find_domains(std::span<const NodePointer> nodes, std::span<const std::string> levels) {
  NodeIndex::Domains domains;
  domains.levels.resize(levels.size() + 1);
  PackedNodes& counted = domains.levels[0].emplace_back().nodes;
  for (NodeNumber node = 0; node < nodes.size(); ++node) {
    const auto has_level = [&](const std::string& level) { return label_with_key(*nodes[node], level) != nullptr; };
    if (nodes[node]->usable && std::ranges::all_of(levels, has_level)) counted.add(node);
  }

  NodeSet all(nodes.size());
  all.add(counted);
  for (std::size_t depth = 0; depth < levels.size(); ++depth) {
    std::vector<NodeIndex::Domain>& below = domains.levels[depth + 1];
    for (NodeIndex::Domain& domain : domains.levels[depth]) {
      std::map<std::string_view, PackedNodes> parts;
      all.visit_in(domain.nodes, [&](NodeNumber node) {
        parts[label_with_key(*nodes[node], levels[depth])->second].add(node);
        return true;
      });
      domain.first_part = below.size();
      domain.part_count = parts.size();
      for (auto& [value, part] : parts) below.push_back({.nodes = std::move(part)});
    }
  }
  return domains;
}

}  // namespace usher::cluster
