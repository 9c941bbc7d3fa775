#include "scheduling/charges.h"

#include <algorithm>

namespace usher::scheduling {
namespace {

// Rounded down, since a charge that is too high could refuse a workload that Kueue admits.
Quantity product(Quantity factor, Quantity amount) { return factor * amount.holds(Quantity::units(1)); }

Resources outputs_for(const Resources& requests, const KueueSettings& settings) {
  Resources outputs;
  for (const KueueSettings::Transformation& transformation : settings.transformations) {
    const Quantity* input = find_amount(requests, transformation.input);
    if (input == nullptr) continue;
    const Quantity* multiplier = find_amount(requests, transformation.multiply_by);
    for (const auto& [name, factor] : transformation.outputs)
      merge(outputs, name, product(factor, multiplier == nullptr ? *input : product(*input, *multiplier)), Merge::kAdd);
  }
  return outputs;
}

}  // namespace

Resources charges_for(const Resources& requests, const KueueSettings* settings,
                      std::span<const std::string> more_excluded) {
  Resources charges = requests;
  std::erase_if(charges, [&](const Resource& resource) {
    const auto is_prefix = [&](std::string_view prefix) { return resource.name.starts_with(prefix); };
    return std::ranges::any_of(more_excluded, is_prefix) ||
           (settings != nullptr && std::ranges::any_of(settings->excluded_prefixes, is_prefix));
  });
  if (settings == nullptr) return charges;
  const Resources outputs = outputs_for(charges, *settings);
  for (Resource& resource : charges) {
    if (contains(settings->replaced_resources, resource.name)) resource.amount = {};
  }
  merge(charges, outputs, Merge::kAdd);
  return charges;
}

}  // namespace usher::scheduling
