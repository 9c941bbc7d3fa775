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

Selection select_device(const DeviceSort& sort, const DeviceClass& device_class, const DeviceAlternative& asked,
                        cel::Evaluation& evaluation) {
  Selection selection;
  for (const std::vector<cel::Program>* selectors : {&device_class.selectors, &asked.selectors}) {
    for (const cel::Program& selector : *selectors) {
      const cel::Val result = selector.run({&sort.variable, 1}, evaluation);
      if (result.is_false())
        return {selectors == &asked.selectors ? Match::kNotSelected : Match::kOutsideClass, &selector};
      if (result.is_true()) continue;
      // After a selector that may have been false, it is not known whether this one runs.
      if (result.is(cel::Kind::kUnknown) || selection.match == Match::kPerhaps) {
        selection.match = Match::kPerhaps;
        continue;
      }
      return {Match::kError, &selector,
              result.is(cel::Kind::kError) ? result.text() : "its result is not true or false"};
    }
  }
  const auto is_tolerated = [&](const Taint& taint) {
    return std::ranges::any_of(asked.tolerations, [&](const Toleration& one) { return one.tolerates(taint); });
  };
  return std::ranges::all_of(sort.taints, is_tolerated) ? selection : Selection{Match::kTainted};
}

std::optional<DeviceMatches> match_devices(const DeviceIndex& index, std::span<const ClaimDemand> claims) {
  constexpr std::size_t kMostParts = 128;
  DeviceMatches matches;
  cel::Evaluation evaluation;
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
        const DeviceClass* device_class = find(index.classes, asked.device_class);
        if (device_class == nullptr || ++parts > kMostParts) return std::nullopt;
        DeviceMatches::Alternative alternative{&asked};
        for (const DeviceSort& sort : index.sorts)
          alternative.by_sort.push_back(select_device(sort, *device_class, asked, evaluation).match);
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
