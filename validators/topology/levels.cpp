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

}  // namespace usher::validators
