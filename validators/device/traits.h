#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "view/device_index.h"

// What some devices have, held against what a selector or a constraint asks for.
namespace usher::validators {

using DeviceSorts = std::span<const DeviceSort* const>;

struct TraitComparison {
  // What the devices do have, as a clause. Empty if the text reads nothing that can be named.
  std::string facts;
  // The nearest text that some device would meet, and the part of it that has changed.
  std::string corrected;
  std::string change;
};

TraitComparison compare_selector(const cel::Program& selector, DeviceSorts sorts);
// Nothing if some device has the attribute.
std::optional<TraitComparison> compare_attribute(std::string_view attribute, DeviceSorts sorts);

}  // namespace usher::validators
