#include "scheduling/satisfiable.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <set>

#include "base/text.h"

namespace usher::scheduling {
namespace {

// No requirement lists values, so only absence and numeric bounds can clash. NotIn never empties a range, since a
// number has many spellings ("7", "07").
bool unlisted_value_possible(std::span<const Requirement* const> requirements) {
  if (std::ranges::all_of(requirements, [](const auto* requirement) { return requirement->admits(std::nullopt); })) {
    return true;
  }
  std::int64_t above = std::numeric_limits<std::int64_t>::min();
  std::int64_t below = std::numeric_limits<std::int64_t>::max();
  for (const Requirement* requirement : requirements) {
    if (requirement->op == Operator::kDoesNotExist) return false;
    if (requirement->op != Operator::kGt && requirement->op != Operator::kLt) continue;
    const auto bound = requirement->values.size() == 1 ? parse_integer(requirement->values[0]) : std::nullopt;
    if (!bound) return false;
    if (requirement->op == Operator::kGt) above = std::max(above, *bound);
    if (requirement->op == Operator::kLt) below = std::min(below, *bound);
  }
  return above < below && above + 1 < below;
}

}  // namespace

KeyOutcome solve_key(std::span<const Requirement* const> requirements) {
  const auto listing = std::ranges::find(requirements, Operator::kIn, &Requirement::op);
  if (listing == requirements.end()) return {.satisfiable = unlisted_value_possible(requirements)};

  KeyOutcome outcome{.listing = *listing, .values = {(*listing)->values.begin(), (*listing)->values.end()}};
  for (const Requirement* other : requirements) {
    if (other == *listing) continue;
    if (other->op == Operator::kIn || other->op == Operator::kNotIn) {
      const std::set<std::string_view> listed(other->values.begin(), other->values.end());
      std::erase_if(outcome.values, [&](auto value) { return listed.contains(value) != (other->op == Operator::kIn); });
    } else {
      std::erase_if(outcome.values, [&](auto value) { return !other->admits(value); });
    }
  }
  outcome.satisfiable = !outcome.values.empty();
  return outcome;
}

}  // namespace usher::scheduling
