#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "cel/checker.h"
#include "cel/paths.h"
#include "policy/house_rule.h"

// What a house rule's expressions may read. validators/house/variables.cpp has the values.
namespace usher::policy {

inline constexpr std::string_view kHouseVariables[] = {"workload", "user",   "namespaceObject",
                                                       "object",   "podSet", "container"};

std::span<const cel::Shape* const> house_shapes();

// Nothing unless the path leads to something that the user writes.
std::optional<HouseRule::Place> place_of(HouseRule::Variable variable, const cel::Path& path);

}  // namespace usher::policy
