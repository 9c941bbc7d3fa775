#pragma once

#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <vector>

#include "manifest/syntax/readings.h"

// What the readings that move lines have in common.
namespace usher::manifest {

using LineRun = std::span<const Line>;

// `line` and those after it, up to the first line of code that does not belong.
template <class Belongs>
LineRun run_from(const Outline& outline, const Line& line, Belongs belongs) {
  const auto goes_on = [&](const Line& next) { return !next.is_code() || belongs(next); };
  const Line* last = &line;
  while (last != &outline.lines().back() && goes_on(*std::next(last))) ++last;
  while (last != &line && !last->is_code() && last->kind != Line::Kind::kText) --last;
  return {&line, last + 1};
}

inline Edit indenting(const Line& line, std::size_t column) {
  return {line.begin, line.first, std::string(column, ' ')};
}

// The columns at which a line could start between these two, either of which may be null.
std::vector<std::size_t> columns_between(const Outline& outline, const Line* above, const Line* below, bool dash);

// The lines at which the damage may be: the fault's own, its neighbours, and those that open the blocks above it.
std::vector<const Line*> suspect_lines(const FaultSite& site);

}  // namespace usher::manifest
