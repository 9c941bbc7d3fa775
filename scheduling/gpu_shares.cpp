#include "scheduling/gpu_shares.h"

#include <algorithm>

namespace usher::scheduling {
namespace {

// How many such shares one GPU holds by its memory.
std::int64_t shares_by_memory(const GpuShare& share, std::int64_t memory) {
  constexpr double kLeastFraction = 0.001;
  constexpr double kRounding = 1e-9;
  if (share.memory > 0) return memory / share.memory;
  return static_cast<std::int64_t>((1 / std::max(share.fraction, kLeastFraction)) + kRounding);
}

// A container's cards are distinct, and each must have the memory, the cores and a free share.
std::int64_t containers_on_cards(std::span<const GpuCard> cards, const GpuShare& share) {
  std::int64_t cards_that_fit = 0;
  std::int64_t places = 0;
  for (const GpuCard& card : cards) {
    if (card.is_partitioned) return PodsPerNode::kAny;
    const std::int64_t on_card = std::min(
        {card.shares, shares_by_memory(share, card.memory), share.cores > 0 ? card.cores / share.cores : card.shares});
    cards_that_fit += on_card > 0 ? 1 : 0;
    places += on_card;
  }
  return cards_that_fit < share.gpus ? 0 : places / share.gpus;
}

PodsPerNode fit_on_hami_cards(const NodeIndex& index, std::span<const GpuShare> shares) {
  PodsPerNode held(index.node_count);
  NodeSet without_cards = index.all();
  for (const NodeIndex::SharedGpus& alike : index.shared_gpus) {
    std::int64_t pods = PodsPerNode::kAny;
    for (const GpuShare& share : shares) pods = std::min(pods, containers_on_cards(*alike.cards, share));
    held.add(alike.nodes, pods);
    without_cards.remove(alike.nodes);
  }
  // Whole GPUs may also come from the plain device plugin of another node.
  const auto is_whole = [](const GpuShare& share) {
    return share.memory == 0 && share.fraction >= 1 && share.cores == 0;
  };
  if (std::ranges::all_of(shares, is_whole)) held.add(without_cards, PodsPerNode::kAny);
  return held;
}

// Calls `visit(nodes, MiB)` for each size that KAI takes a GPU to have.
template <class Visit>
void for_each_gpu_size(const NodeIndex& index, Visit visit) {
  constexpr std::int64_t kWithoutLabel = 100;
  NodeSet unlabelled = index.all();
  if (const NodeIndex::Key* sizes = find(index.keys, "nvidia.com/gpu.memory")) {
    unlabelled.remove(sizes->present);
    for (const auto& [size, group] : sizes->values) {
      NodeSet nodes(index.node_count);
      nodes.add(group);
      visit(nodes, std::max<std::int64_t>(parse_integer(size).value_or(kWithoutLabel), 1));
    }
  }
  visit(unlabelled, kWithoutLabel);
}

std::int64_t most_gpus(const NodeIndex& index, const NodeSet& nodes) {
  constexpr std::int64_t kMost = 1 << 20;
  return std::min(index.largest(nodes, kGpu).holds(Quantity::units(1)), kMost);
}

PodsPerNode fit_on_kai_gpus(const NodeIndex& index, const GpuShare& share) {
  PodsPerNode held(index.node_count);
  held.add(index.of_unknown_size, PodsPerNode::kAny);
  for_each_gpu_size(index, [&](NodeSet nodes, std::int64_t size) {
    nodes.remove(index.of_unknown_size);
    // Memory above a GPU's size takes whole GPUs, if it is a multiple of that.
    const bool takes_whole = share.memory > size && share.memory % size == 0;
    const std::int64_t needed = share.gpus * (takes_whole ? share.memory / size : 1);
    const std::int64_t on_each = takes_whole ? 1 : shares_by_memory(share, size);
    for (std::int64_t gpus = most_gpus(index, nodes); gpus >= needed; gpus = most_gpus(index, nodes)) {
      NodeSet largest = nodes;
      index.keep_offering(largest, kGpu, Quantity::units(gpus));
      held.add(largest, std::min(gpus * std::min(on_each, PodsPerNode::kAny) / needed, PodsPerNode::kAny));
      nodes.remove(largest);
    }
  });
  return held;
}

}  // namespace

PodsPerNode fit_gpu_shares(const NodeIndex& index, const DeviceDemand& demand) {
  return demand.shared_by == DeviceDemand::SharedBy::kHami ? fit_on_hami_cards(index, demand.shares)
                                                           : fit_on_kai_gpus(index, demand.shares.front());
}

LargestGpus largest_gpus(const NodeIndex& index, const NodeSet& nodes, DeviceDemand::SharedBy shared_by) {
  LargestGpus largest;
  if (shared_by == DeviceDemand::SharedBy::kKai) {
    largest.count = most_gpus(index, nodes);
    for_each_gpu_size(index, [&](NodeSet with_size, std::int64_t size) {
      with_size.keep(nodes);
      if (most_gpus(index, with_size) > 0) largest.memory = std::max(largest.memory, size);
    });
    return largest;
  }
  for (const NodeIndex::SharedGpus& alike : index.shared_gpus) {
    if (!nodes.intersects(alike.nodes)) continue;
    largest.count = std::max<std::int64_t>(largest.count, std::ssize(*alike.cards));
    for (const GpuCard& card : *alike.cards) largest.memory = std::max(largest.memory, card.memory);
  }
  return largest;
}

}  // namespace usher::scheduling
