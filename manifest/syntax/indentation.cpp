// Readings in which a line's indentation is wrong.
#include "manifest/syntax/indentation.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "manifest/syntax/usual_keys.h"

namespace usher::manifest {
namespace {

constexpr std::size_t kMostSuspects = 12;
constexpr std::size_t kMostRuns = 14;

Edits shifting(LineRun lines, std::size_t column) {
  const std::size_t from = lines.front().indent();
  Edits edits;
  for (const Line& line : lines) {
    if (line.kind == Line::Kind::kBlank || line.tabbed || line.indent() < from) continue;
    edits.push_back(indenting(line, line.indent() - from + column));
  }
  return edits;
}

void add_shifts(const Outline& outline, const Line& line, std::size_t column, Readings& readings) {
  if (column == line.indent() || (line.text_indent > 0 && column >= line.text_indent)) return;
  const LineRun with_children = run_from(outline, line, [&](const Line& next) {
    return next.indent() > line.indent() ||
           (next.indent() == line.indent() && next.has_dash() && !line.has_dash() && line.opens_block());
  });
  const LineRun with_siblings =
      run_from(outline, line, [&](const Line& next) { return next.indent() >= line.indent(); });
  const LineRun with_peers = run_from(outline, line, [&](const Line& next) { return next.indent() == line.indent(); });
  const std::size_t distance = std::max(column, line.indent()) - std::min(column, line.indent());
  std::vector<LineRun> runs{LineRun(&line, 1), with_peers, with_children, with_siblings};
  // A block that has moved left takes in the lines that follow it, so it may end before any of its children.
  for (const Line& child : column > line.indent() ? with_children.subspan(1) : LineRun()) {
    if (child.is_code() && child.indent() == column && runs.size() < kMostRuns) runs.emplace_back(&line, &child);
  }
  for (const LineRun lines : runs) {
    // A block that has moved right leaves no child behind, so moving it back must not give it one.
    const Line* next = outline.after(lines.back());
    const bool gains_child = column < line.indent() && next != nullptr && next->indent() > column;
    if (gains_child && lines.back().indent() > line.indent() && next->indent() == line.indent()) continue;
    const std::string others =
        lines.size() > 1 ? fmt::format(", and move {} below it along", count_of(std::ssize(lines) - 1, "line")) : "";
    readings.push_back({{fmt::format("{} does not line up with its siblings: it is indented by {}",
                                     quote(outline.name(line)), count_of(static_cast<int>(line.indent()), "space")),
                         fmt::format("indent it by {}{}", column, others), line.first,
                         line.kind == Line::Kind::kEntry ? line.colon : line.value_end, shifting(lines, column)},
                        (distance > 3 ? 2 : 0) + (lines.size() > 1 ? 1 : 0) +
                            (lines.size() > 1 && lines.size() != with_children.size() ? 1 : 0),
                        true,
                        false,
                        lines.back().end});
  }
}

// How far a line of a script is indented is part of the script, so this is never more than a guess.
void add_text_shift(const FaultSite& site, Readings& readings) {
  const Line& line = site.line;
  if (line.text_indent == 0 || (line.kind == Line::Kind::kEntry && site.offset > line.colon)) return;
  const LineRun lines = run_from(site.outline, line, [&](const Line& next) { return next.indent() >= line.indent(); });
  const std::string_view key = site.outline.key(line);
  const bool like_yaml = line.has_dash() || usual_field(key) != nullptr || key.find('/') != std::string_view::npos;
  for (const LineRun moved : {LineRun(&line, 1), lines}) {
    readings.push_back({{"this line is not indented enough for the block of text above it",
                         fmt::format("the lines of that block are indented by {} or more", line.text_indent),
                         line.first, line.end, shifting(moved, line.text_indent), Trust::kGuess},
                        (like_yaml ? Penalty::kUnknown : 0) + (moved.size() > 1 ? Penalty::kUnknown : 0),
                        true});
  }
}

}  // namespace

std::vector<const Line*> suspect_lines(const FaultSite& site) {
  const Outline& outline = site.outline;
  std::vector<const Line*> above = outline.lineage(outline.before(site.line));
  const auto outer = std::ranges::find_if(above, [&](const Line* line) { return line->indent() < site.line.indent(); });
  above.resize(std::min<std::size_t>(static_cast<std::size_t>(outer - above.begin()) + 3, above.size()));
  // In a deep block, the nearest lines and those near the fault's own level count.
  if (above.size() > kMostSuspects) above.erase(above.begin() + 2, above.end() - (kMostSuspects - 2));
  std::vector<const Line*> suspects{&site.line};
  const auto add = [&](const Line* line) {
    if (line != nullptr && !line->tabbed && std::ranges::find(suspects, line) == suspects.end())
      suspects.push_back(line);
  };
  const Line* line = &site.line;
  for (int steps = 0; steps < 3 && line != nullptr; ++steps) add(line = outline.before(*line));
  std::ranges::for_each(above, add);
  if (site.parses) add(outline.after(site.line));
  return suspects;
}

std::vector<std::size_t> columns_between(const Outline& outline, const Line* above, const Line* below, bool dash) {
  std::vector<std::size_t> columns;
  if (above == nullptr) columns.push_back(0);
  for (const Line* line : outline.lineage(above)) columns.insert(columns.end(), {line->indent(), line->column()});
  if (above != nullptr && above->opens_block()) columns.push_back(above->column() + outline.step());
  if (below != nullptr) {
    const std::size_t inside = dash ? 2 : 0;
    for (const std::size_t less : {std::size_t{0}, inside, outline.step(), inside + outline.step()}) {
      if (below->indent() >= less) columns.push_back(below->indent() - less);
    }
    // The first line that is further out may be a later sibling.
    const Line* later = below;
    while (later != nullptr && later->indent() >= below->indent()) later = outline.after(*later);
    if (later != nullptr && !later->tabbed) columns.push_back(later->indent());
  }
  std::ranges::sort(columns, std::greater());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

void read_as_misaligned(const FaultSite& site, Readings& readings) {
  const Outline& outline = site.outline;
  for (const Line* line : suspect_lines(site)) {
    std::vector<std::size_t> columns =
        columns_between(outline, outline.before(*line), outline.after(*line), line->has_dash());
    columns.insert(columns.end(), {site.line.indent(), line->indent() + 1, line->indent() + 2});
    for (const std::size_t less : {line->indent() - 1, line->indent() - 2, site.line.indent() - 2}) {
      if (less < outline.text().size()) columns.push_back(less);
    }
    std::ranges::sort(columns, std::greater());
    columns.erase(std::ranges::unique(columns).begin(), columns.end());
    for (const std::size_t column : columns) add_shifts(outline, *line, column, readings);
  }
  add_text_shift(site, readings);
}

}  // namespace usher::manifest
