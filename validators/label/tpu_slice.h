#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "validators/subject.h"

namespace usher::validators {

// 8 for 2x2x2. Nothing for text of another form.
std::optional<std::int64_t> chips_in(std::string_view topology);
// Whether the pods that select this topology do not match the hosts of its slice, where usher knows the accelerator.
bool misfits_tpu_hosts(const Subject& subject, std::string_view topology);

}  // namespace usher::validators
