#include "cluster/index_nodes.h"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "cluster/domains.h"

namespace usher::cluster {
namespace {

void index_labels(std::span<const NodePointer> nodes, NodeIndex& index) {
  // Equal labels have one address, which is quicker to look up than their text.
  std::unordered_map<const Label*, std::pair<PackedNodes*, PackedNodes*>> sets;
  for (NodeNumber node = 0; node < nodes.size(); ++node) {
    index.names.present.add(node);
    index.names.values[nodes[node]->name].add(node);
    for (const auto& label : nodes[node]->labels) {
      auto& [with_key, with_value] = sets[label.get()];
      if (with_key == nullptr) {
        NodeIndex::Key& key = index.keys[label->first];
        with_key = &key.present;
        with_value = &key.values[label->second];
      }
      with_key->add(node);
      with_value->add(node);
    }
  }
}

void index_taints(std::span<const NodePointer> nodes, NodeIndex& index) {
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, NodeIndex::Tainted> taints;
  for (NodeNumber node = 0; node < nodes.size(); ++node) {
    for (const Taint& taint : *nodes[node]->taints) {
      const auto [entry, is_new] = taints.try_emplace({taint.key, taint.value, taint.effect});
      if (is_new) entry->second.taint = taint;
      entry->second.nodes.add(node);
    }
  }
  index.taints.reserve(taints.size());
  for (auto& [order, tainted] : taints) index.taints.push_back(std::move(tainted));
}

NodeIndex::Offer offer_of(std::string_view resource, const std::vector<NodeNumber>& nodes, const NodeIndex& index) {
  // More sets take more memory, and leave fewer nodes to drop one by one.
  constexpr std::size_t kMostSets = 32;
  constexpr std::size_t kLeastStep = 16;
  std::vector<std::pair<Quantity, NodeNumber>> by_size;
  by_size.reserve(nodes.size());
  for (const NodeNumber node : nodes) by_size.emplace_back(index.allocatable(node, resource), node);
  std::ranges::sort(by_size, std::greater());

  NodeIndex::Offer offer{.step = std::max(kLeastStep, (nodes.size() / kMostSets) + 1)};
  offer.nodes.reserve(nodes.size());
  offer.amounts.reserve(nodes.size());
  for (const auto& [amount, node] : by_size) {
    offer.nodes.push_back(node);
    offer.amounts.push_back(amount);
    if (offer.nodes.size() % offer.step == 0 || offer.nodes.size() == nodes.size())
      offer.largest.emplace_back(offer.nodes);
  }
  return offer;
}

void index_sizes(std::span<const NodePointer> nodes, NodeIndex& index) {
  std::unordered_map<std::string_view, std::vector<NodeNumber>> offering;
  std::vector<NodeNumber> of_unknown_size;
  index.sizes.reserve(nodes.size());
  for (NodeNumber node = 0; node < nodes.size(); ++node) {
    index.sizes.push_back(nodes[node]->allocatable);
    (nodes[node]->allocatable->empty() ? of_unknown_size : offering["pods"]).push_back(node);
    for (const Resource& resource : *nodes[node]->allocatable) {
      if (resource.name != "pods") offering[resource.name].push_back(node);
    }
  }
  for (auto& [resource, with_it] : offering) {
    with_it.insert(with_it.end(), of_unknown_size.begin(), of_unknown_size.end());
    index.offers.emplace(resource, offer_of(resource, with_it, index));
  }
  index.of_unknown_size = PackedNodes(std::move(of_unknown_size));
}

void index_cards(std::span<const NodePointer> nodes, NodeIndex& index) {
  std::unordered_map<const std::vector<GpuCard>*, std::size_t> positions;
  for (NodeNumber node = 0; node < nodes.size(); ++node) {
    if (!nodes[node]->cards) continue;
    const auto [entry, is_new] = positions.try_emplace(nodes[node]->cards.get(), positions.size());
    if (is_new) index.shared_gpus.push_back({nodes[node]->cards});
    index.shared_gpus[entry->second].nodes.add(node);
  }
}

bool shows_managed_service(std::string_view key) {
  constexpr std::array kPrefixes{"cloud.google.com/gke-", "eks.amazonaws.com/",    "alpha.eksctl.io/",
                                 "karpenter.k8s.aws/",    "kubernetes.azure.com/", "oke.oraclecloud.com/"};
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return key.starts_with(prefix); });
}

}  // namespace

std::shared_ptr<const NodeIndex> index_nodes(std::span<const NodePointer> nodes, const NodeLayout& layout) {
  if (nodes.empty()) return nullptr;
  auto index = std::make_shared<NodeIndex>();
  index->node_count = nodes.size();
  for (NodeNumber node = 0; node < nodes.size(); ++node) index->every_node.add(node);
  index_labels(nodes, *index);
  index_taints(nodes, *index);
  index_sizes(nodes, *index);
  index->is_managed_service =
      std::ranges::any_of(index->keys, [](const auto& entry) { return shows_managed_service(entry.first); });
  for (const NodePointer& node : nodes) {
    if (node->cluster_api_name) index->cluster_api_name = *node->cluster_api_name;
  }
  index_cards(nodes, *index);
  for (const auto& [name, levels] : layout) index->topologies[name] = find_domains(nodes, levels);
  return index;
}

}  // namespace usher::cluster
