#pragma once

#include <optional>
#include <string_view>

namespace usher {

// The first of {{ x }}, {% x %}, ${X}, $(X), $X, %{x} and <x> in the text, as a part of it.
std::optional<std::string_view> find_placeholder(std::string_view text);

}  // namespace usher
