#pragma once

#include <cstdint>
#include <optional>

#include "scheduling/fitting.h"

namespace usher::scheduling {

// More pods must run at the same time than their nodes hold, with all that the pools could add.
struct Crowding {
  std::int64_t held = 0;
  std::int64_t own = 0;
  std::int64_t rivals = 0;  // pods of other sets, each of which takes a place that one of these could have had
  // What keeps `held` below what the nodes' size allows, if anything does.
  const Spacing* spacing = nullptr;
  std::int64_t most_in_domain = 0;  // under a spread constraint
  // How many pools could add nodes, the template of the one that holds the most, and the limit that stops it.
  std::size_t pools = 0;
  const NodeTemplate* pool = nullptr;
  const Resource* limit = nullptr;  // null where that is its number of nodes

  std::int64_t needed() const { return own + rivals; }
};

// Nothing if there is room, if no node takes even one pod, or if usher cannot tell.
std::optional<Crowding> find_crowding(const Fitting& fitting, const PodSetDemand& pods);

}  // namespace usher::scheduling
