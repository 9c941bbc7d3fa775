#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scheduling/device_demand.h"
#include "view/device_index.h"

namespace usher::scheduling {

using Match = DeviceMatch;

// A pod's claims held against each sort of device. The search for an allocation needs nothing else.
struct DeviceMatches {
  struct Alternative {
    const DeviceAlternative* asked = nullptr;
    std::vector<Match> by_sort;
    std::vector<std::size_t> constraints;  // that cover it

    bool takes(std::uint32_t sort) const { return by_sort[sort] >= Match::kPerhaps; }
  };
  struct Request {
    std::size_t claim = 0;
    const DeviceRequest* asked = nullptr;
    std::vector<Alternative> alternatives;
  };
  struct Constraint {
    static constexpr int kAbsent = 0;
    static constexpr int kUnknown = -1;

    std::size_t claim = 0;
    const DeviceConstraint* asked = nullptr;
    std::vector<int> by_sort;  // a number for each value of the attribute
  };

  std::vector<Request> requests;  // in the order in which the scheduler takes them
  std::vector<Constraint> constraints;
};

// Nothing if a class does not exist, or if there are more requests than are worth a search.
std::optional<DeviceMatches> match_devices(const DeviceIndex& index, std::span<const ClaimDemand> claims);

}  // namespace usher::scheduling
