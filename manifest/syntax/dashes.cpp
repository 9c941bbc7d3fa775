// Readings in which a list item has lost its dash, or an entry has gained one.

#include <fmt/format.h>

#include "base/text.h"
#include "manifest/syntax/indentation.h"

namespace usher::manifest {

void read_as_lost_dash(const FaultSite& site, Readings& readings) {
  for (const Line* line : suspect_lines(site)) {
    const std::string name = quote(site.outline.name(*line));
    if (line->has_dash()) {
      if (line->kind != Line::Kind::kEntry) continue;
      readings.push_back({{fmt::format("{} has a dash, and its siblings have none", name),
                           "the entries of a map take no dashes",
                           line->first,
                           line->start,
                           {{line->first, line->start, ""}}},
                          Penalty::kUnusual});
      continue;
    }
    // The dash was cut out, or was written over with spaces.
    for (const std::size_t blanks : {std::size_t{0}, std::size_t{2}}) {
      if (blanks > line->indent()) continue;
      readings.push_back({{fmt::format("the dash is missing before {}", name),
                           "each item of a list starts with \"- \"",
                           line->start,
                           line->kind == Line::Kind::kEntry ? line->colon : line->value_end,
                           {{line->first - blanks, line->first, "- "}}},
                          Penalty::kSlight});
    }
  }
}

}  // namespace usher::manifest
