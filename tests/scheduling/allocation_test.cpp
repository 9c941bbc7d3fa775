#include "scheduling/allocation.h"

#include <fmt/format.h>

#include "base/json.h"
#include "scheduling/claim_fit.h"
#include "tests/support/catch.h"

namespace usher::scheduling {
namespace {

// One node, whose devices each have a slot of their own.
DeviceIndex node_with_slots(std::uint32_t slots) {
  std::vector<DeviceSort> sorts;
  DeviceIndex::Group group{PackedNodes({0})};
  for (std::uint32_t slot = 0; slot < slots; ++slot) {
    sorts.push_back({"a.io", {{DeviceTrait::Kind::kInteger, "a.io/slot", std::to_string(slot)}}});
    group.stock.push_back({slot, 1});
  }
  return {1, std::move(sorts), {group}, {{"any", {}}}};
}

std::string slot_request(int count, std::string_view condition = ">= 0") {
  return fmt::format(
      R"({{"deviceClassName": "any", "count": {}, "selectors": [{{"cel": {{"expression": "device.attributes['a.io'].slot {}"}}}}]}})",
      count, condition);
}

bool is_allocated(const DeviceIndex& index, const std::vector<std::string>& requests) {
  const Document devices = parse_json(fmt::format(R"({{"requests": [{}]}})", fmt::join(requests, ",")));
  const std::array claims{ClaimDemand{DeviceClaim::read(devices.root())}};
  return fit_claims(index, claims)->fits_somewhere;
}

}  // namespace

TEST_CASE("a request gives way to a later one that has less choice") {
  const DeviceIndex index = node_with_slots(4);
  CHECK(is_allocated(index, {slot_request(2), slot_request(1, "< 2"), slot_request(1, "== 0")}));
  CHECK_FALSE(is_allocated(index, {slot_request(1), slot_request(2, "< 2"), slot_request(1, "== 0")}));
}

TEST_CASE("what takes the scheduler exponential time gets an answer") {
  const DeviceIndex index = node_with_slots(16);
  CHECK(is_allocated(index, {slot_request(9), slot_request(7)}));
  CHECK_FALSE(is_allocated(index, {slot_request(9), slot_request(8)}));
}

TEST_CASE("a search that gives up admits") {
  const std::string choice = fmt::format(R"({{"firstAvailable": [{0}, {0}, {0}, {0}]}})", slot_request(1));
  CHECK_FALSE(is_allocated(node_with_slots(3), std::vector(4, choice)));
  CHECK(is_allocated(node_with_slots(19), std::vector(20, choice)));
}

}  // namespace usher::scheduling
