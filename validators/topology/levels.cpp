#include "validators/topology/levels.h"

#include <algorithm>

#include "base/text.h"
#include "validators/subject.h"

namespace usher::validators {

std::vector<Levels> reachable_topologies(const Subject& subject) {
  const KueueChain& chain = subject.kueue();
  std::vector<Levels> reachable;
  if (chain.cluster_queue != nullptr && chain.cluster_queue->runs_elsewhere) return reachable;
  if (subject.known<Topology>().size() == 0) {
    if (!subject.policy.topology_levels.empty()) reachable.emplace_back(subject.policy.topology_levels);
    return reachable;
  }
  if (!chain.sound) return reachable;
  for (const KueueFlavor& flavor : chain.flavors) {
    if (flavor.topology == nullptr) continue;
    const Levels levels = flavor.topology->levels;
    if (std::ranges::find(reachable, levels.data(), &Levels::data) == reachable.end()) reachable.push_back(levels);
  }
  return reachable;
}

std::vector<std::string_view> reachable_levels(const Subject& subject) {
  std::vector<std::string_view> all;
  for (const Levels levels : reachable_topologies(subject)) {
    all.reserve(levels.size());
    for (const std::string& level : levels) {
      if (!contains(all, level)) all.emplace_back(level);
    }
  }
  return all;
}

std::size_t depth_of(std::string_view level, Levels levels) {
  return static_cast<std::size_t>(std::find(levels.begin(), levels.end(), level) - levels.begin());
}

bool has_all_levels(const TopologyRequest& request, Levels levels) {
  return (request.level() == nullptr || contains(levels, request.level()->text())) &&
         std::ranges::all_of(request.layers, [&](const SliceLayer& layer) { return contains(levels, layer.level); });
}

const SliceLayer* layer_out_of_order(const TopologyRequest& request, Levels levels) {
  // The first layer may share the pod set's level. A repeated level among the layers is topology/slice's to report.
  std::size_t widest = request.level() == nullptr ? 0 : depth_of(request.level()->text(), levels);
  for (const SliceLayer& layer : request.layers) {
    const std::size_t depth = depth_of(layer.level, levels);
    if (depth < widest) return &layer;
    widest = depth;
  }
  return nullptr;
}

}  // namespace usher::validators
