// Readings in which the line that held a block's key is lost.

#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "manifest/syntax/indentation.h"
#include "manifest/syntax/usual_keys.h"

namespace usher::manifest {
namespace {

// The key of the map or list in which a key at `column`, just above `line`, would stand. Empty at the top.
std::string_view key_around(const Outline& outline, const Line& line, std::size_t column) {
  for (const Line* above = outline.before(line); above != nullptr; above = outline.before(*above)) {
    if (above->column() < column) return outline.key(*above);
    // A list may stand level with its key.
    if (above->column() == column && above->has_dash()) column = above->indent() + 1;
  }
  return {};
}

// In a text that parses, the orphans may be fields that their author made up. Only their names can tell.
std::optional<Trust> trust_as_node_labels(const FaultSite& site, LineRun orphans) {
  if (!site.parses) return Trust::kSure;
  const Outline& outline = site.outline;
  const bool follow_toleration = key_around(outline, orphans.front(), orphans.front().indent()) == "tolerations";
  std::optional<Trust> trust;
  for (const Line& line : orphans) {
    const std::string_view key = outline.key(line);
    const bool has_domain = key.find('/') != std::string_view::npos;
    const bool is_usual = is_usually_a_node_label(key);
    if ((is_usual && has_domain) || (follow_toleration && (is_usual || has_domain))) return Trust::kSure;
    if (is_usual || has_domain || follow_toleration) trust = Trust::kGuess;
  }
  return trust;
}

void add_parents(const FaultSite& site, const Line& orphan, std::size_t column, Readings& readings) {
  const Outline& outline = site.outline;
  const std::size_t step = orphan.indent() - column;
  const std::string name = quote(outline.name(orphan));
  const LineRun orphans = run_from(outline, orphan, [&](const Line& next) {
    return next.indent() > column || (next.indent() == orphan.indent() && next.has_dash());
  });
  const auto add = [&](std::string_view parent, std::string message, std::string hint) -> Reading& {
    const std::string lines = fmt::format("{:{}}{}:{}{:{}}", "", column, parent, site.line_end, "", orphan.indent());
    const std::size_t end = orphan.kind == Line::Kind::kEntry ? orphan.colon : orphan.value_end;
    return readings.emplace_back(Reading{
        .correction = {std::move(message), std::move(hint), orphan.first, end, {{orphan.begin, orphan.first, lines}}},
        .doubt = step == outline.step() || step == 0 ? 0 : 2,
        .moves_lines = true,
        .adds_key = true,
        .bears_on = orphans.back().end});
  };
  const std::vector<std::string_view> parents =
      possible_parents(key_around(outline, orphan, column), outline.key(orphan), orphan.has_dash());
  // Under "annotations: {}", nothing is lost. Nor under "secret:", which a new key would leave empty.
  const Line& above = *outline.before(orphan);
  const bool has_home = above.column() == column && (contains(parents, outline.key(above)) || above.opens_block());
  for (const std::string_view parent : parents) {
    const std::optional<Trust> trust = parent == "nodeSelector" ? trust_as_node_labels(site, orphans) : Trust::kSure;
    if (!trust) continue;
    Reading& reading = add(parent, fmt::format("the \"{}:\" line is missing above {}", parent, name),
                           "without it, this line is not where it belongs");
    reading.correction.trust = *trust;
    // The key may not be lost, but joined to the last line of a script.
    const Line& previous = outline.at(orphan.begin - 1);
    const bool is_in_text = previous.kind == Line::Kind::kText &&
                            outline.slice(previous.first, previous.end).ends_with(std::string(parent) + ":");
    if (has_home || is_in_text) {
      reading.correction.trust = Trust::kGuess;
      reading.doubt += Penalty::kUnlikely;
    }
  }
  if (&orphan != &site.line || (above.indent() > orphan.indent() && !orphan.has_dash())) return;
  add(Penalty::kUnnamedKey, fmt::format("{} is indented under a line that cannot hold it", name),
      "put back the key that it belongs under, or line it up with its siblings")
      .correction.trust = Trust::kStandIn;
}

}  // namespace

void read_as_lost_parent(const FaultSite& site, Readings& readings) {
  for (const Line* line : suspect_lines(site)) {
    if (site.outline.before(*line) == nullptr || (line->kind == Line::Kind::kBare && !line->has_dash())) continue;
    for (const std::size_t step : std::set<std::size_t>{0, 2, 4, site.outline.step()}) {
      if (step <= line->indent() && (step > 0 || line->has_dash()))
        add_parents(site, *line, line->indent() - step, readings);
    }
  }
}

}  // namespace usher::manifest
