#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduling/demand.h"
#include "workload/workload.h"

namespace usher::validators {

// Groups of `size` pods, each within one domain of `level`.
struct SliceLayer {
  std::string level;
  std::optional<std::int64_t> size;  // nothing if it is no positive 32-bit number
  const Value* level_field = nullptr;
  const Value* size_field = nullptr;
};

// A pod set's annotations for Kueue's topology-aware scheduling. A field is null unless it is set.
struct TopologyRequest {
  const Value* required = nullptr;
  const Value* preferred = nullptr;
  const Value* unconstrained = nullptr;
  const Value* slice_level = nullptr;
  const Value* slice_size = nullptr;
  const Value* constraints = nullptr;
  const Value* group = nullptr;

  // From the constraints, or else from the two slice annotations; widest first.
  std::vector<SliceLayer> layers;
  bool constraints_readable = false;
  // The annotations say one clear thing, so that it can be held against a cluster.
  bool sound = true;

  // The field with the pod set's own level.
  const Value* level() const { return required != nullptr ? required : preferred; }
  // The first field that asks for topology, if any does.
  const Value* asked() const;
  // Each level that it names, widest first, with the field that names it.
  std::vector<std::pair<std::string_view, const Value*>> levels() const;
  scheduling::TopologyDemand demand() const;
};

TopologyRequest read_topology_request(const PodSet& pods);

// The pods that the workload itself keeps together: one Job of a JobSet, one replica of a Ray group, or else all.
std::int64_t natural_slice(const PodSet& pods);

// As Go's strconv reads them.
std::optional<bool> parse_flag(std::string_view text);
std::optional<std::int64_t> parse_size(std::string_view text);

}  // namespace usher::validators
