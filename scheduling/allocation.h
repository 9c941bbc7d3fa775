#pragma once

#include <optional>
#include <span>

#include "scheduling/device_matches.h"

namespace usher::scheduling {

// Whether the devices that one node reaches can serve one pod. The scheduler tries device after device, which takes
// exponential time. This chooses only the alternatives and the constraints' values, and the rest is a matching.
class Allocator {
 public:
  using Stock = std::span<const DeviceIndex::Stock>;
  using Requests = std::span<const DeviceMatches::Request>;
  using Alternative = DeviceMatches::Alternative;

  // All searches of one Allocator share this many steps. Once they are spent, everything fits.
  static constexpr std::int64_t kSteps = 500'000;

  Allocator(const DeviceIndex& index, const DeviceMatches& matches) : index_(index), matches_(matches) {}

  // `requests` are those of the matches, or a changed copy.
  bool fits(Stock stock, Requests requests);

  bool has_given_up() const { return steps_ < 0; }

  // What ends the scheduler's whole attempt for a pod, even where another node would do.
  struct Failure {
    const DeviceMatches::Request* request = nullptr;
    const Alternative* alternative = nullptr;
    std::uint32_t sort = 0;
    // The request takes all devices, and they break this constraint. Otherwise a selector fails on the sort.
    const DeviceMatches::Constraint* constraint = nullptr;
  };
  // Nothing also where it depends on the order in which the scheduler meets the devices.
  std::optional<Failure> failure(Stock stock);

 private:
  bool spend(std::size_t steps) { return (steps_ -= static_cast<std::int64_t>(steps)) >= 0; }
  bool choose_alternatives(std::size_t request);
  bool choose_values(std::size_t constraint);
  bool has_distinct_values(std::size_t constraint) const;
  bool is_eligible(const Alternative& alternative, std::uint32_t sort) const;
  bool hand_out();
  bool take_one(std::size_t request, std::vector<bool>& visited);
  bool is_reached(Stock stock, std::size_t request, std::size_t alternative, const Alternative& probe);

  const DeviceIndex& index_;
  const DeviceMatches& matches_;
  std::int64_t steps_ = kSteps;

  // The state of one search.
  Stock stock_;
  Requests requests_;
  std::vector<const Alternative*> chosen_;
  std::vector<int> values_;                       // by constraint
  std::vector<std::int64_t> free_;                // by stock
  std::vector<std::vector<std::int64_t>> taken_;  // by request, then by stock
};

// How many of the devices an alternative could take.
std::int64_t devices_matching(Allocator::Stock stock, const DeviceMatches::Alternative& alternative);
// How many it does take. For "All" that is at least one.
std::int64_t devices_needed(Allocator::Stock stock, const DeviceMatches::Alternative& alternative);

}  // namespace usher::scheduling
