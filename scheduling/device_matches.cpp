#include "scheduling/device_matches.h"

#include <algorithm>

namespace usher::scheduling {
namespace {

std::vector<int> attribute_numbers(const DeviceIndex& index, std::string_view attribute) {
  std::map<std::pair<DeviceTrait::Kind, std::string_view>, int> numbers;
  std::vector<int> by_sort;
  for (const DeviceSort& sort : index.sorts) {
    const DeviceTrait* trait = sort.attribute(attribute);
    if (trait == nullptr) {
      by_sort.push_back(DeviceMatches::Constraint::kAbsent);
    } else if (trait->is_opaque && trait->value.empty()) {
      by_sort.push_back(DeviceMatches::Constraint::kUnknown);
    } else {
      by_sort.push_back(numbers.try_emplace({trait->kind, trait->value}, numbers.size() + 1).first->second);
    }
  }
  return by_sort;
}

}  // namespace

std::optional<DeviceMatches> match_devices(const DeviceIndex& index, std::span<const ClaimDemand> claims) {
  constexpr std::size_t kMostParts = 128;
  DeviceMatches matches;
  std::int64_t steps = DeviceIndex::kSelectorSteps;
  std::size_t parts = 0;
  for (std::size_t claim = 0; claim < claims.size(); ++claim) {
    const std::size_t first_constraint = matches.constraints.size();
    for (const DeviceConstraint& constraint : claims[claim].devices->constraints) {
      if (++parts > kMostParts) return std::nullopt;
      if (!constraint.attribute.empty())
        matches.constraints.push_back({claim, &constraint, attribute_numbers(index, constraint.attribute)});
    }
    for (const DeviceRequest& request : claims[claim].devices->requests) {
      matches.requests.push_back({claim, &request});
      for (const DeviceAlternative& asked : request.alternatives) {
        if (!index.classes.contains(asked.device_class) || ++parts > kMostParts) return std::nullopt;
        DeviceMatches::Alternative alternative{&asked};
        for (const DeviceSelection& selection : index.select(asked, steps))
          alternative.by_sort.push_back(selection.match);
        for (std::size_t at = first_constraint; at < matches.constraints.size(); ++at) {
          if (matches.constraints[at].asked->covers(request, asked)) alternative.constraints.push_back(at);
        }
        matches.requests.back().alternatives.push_back(std::move(alternative));
      }
    }
  }
  return matches;
}

}  // namespace usher::scheduling
