// Readings in which lines are indented with tabs or no-break spaces.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "manifest/syntax/indentation.h"

namespace usher::manifest {
namespace {

std::size_t width_of(std::string_view indentation, std::size_t tab) {
  std::size_t width = 0;
  for (const char byte : indentation) {
    if (byte == '\xC2') continue;  // the first of a no-break space's two bytes
    width += byte == '\t' ? tab : 1;
  }
  return width;
}

class TabReader {
 public:
  TabReader(const FaultSite& site, Readings& readings)
      : outline_(site.outline), line_(site.line), readings_(readings) {}

  void read() {
    for (const std::size_t tab : {outline_.step(), std::size_t{2}, std::size_t{4}, std::size_t{8}}) everywhere(tab);
    const Line* below = outline_.after(line_);
    if (line_.kind == Line::Kind::kBlank) return add({indenting(line_, 0)}, 0);
    if (line_.text_indent > 0) {
      // How far a line of a script is indented is part of the script.
      add({indenting(line_, line_.text_indent)}, line_.kind == Line::Kind::kEntry ? Penalty::kUnusual : 0);
      readings_.back().correction.trust = Trust::kGuess;
    }
    if (line_.kind == Line::Kind::kComment) {
      return add({indenting(line_, below == nullptr || below->tabbed ? 0 : below->indent())}, 0);
    }
    const LineRun run = run_from(outline_, line_, [](const Line& next) { return next.tabbed; });
    while (below != nullptr && below->tabbed) below = outline_.after(*below);
    for (const std::size_t column : columns_between(outline_, outline_.before(line_), below, line_.has_dash())) {
      add({indenting(line_, column)}, 0);
      if (run.size() == 1) continue;
      for (const std::size_t tab : {outline_.step(), std::size_t{4}, std::size_t{8}}) {
        add(expanding(run, tab, column - width(line_, tab)), 0);
      }
    }
  }

 private:
  std::size_t width(const Line& line, std::size_t tab) const {
    return width_of(outline_.slice(line.begin, line.first), tab);
  }

  // `shift` wraps around when it is negative.
  Edits expanding(LineRun lines, std::size_t tab, std::size_t shift) const {
    Edits edits;
    for (const Line& line : lines) {
      const auto column = std::max<std::ptrdiff_t>(0, static_cast<std::ptrdiff_t>(width(line, tab) + shift));
      if (line.tabbed) {
        edits.push_back(indenting(line, line.kind == Line::Kind::kBlank ? 0 : static_cast<std::size_t>(column)));
      }
    }
    return edits;
  }

  void everywhere(std::size_t tab) {
    const LineRun rest(&line_, &outline_.lines().back() + 1);
    Edits edits = expanding(rest, tab, 0);
    if (edits.size() < 2) return;
    add(std::move(edits), 0);
    readings_.back().moves_lines = false;
    if (line_.text_indent > 0) readings_.back().correction.trust = Trust::kGuess;
  }

  void add(Edits edits, int doubt) {
    const bool tab = outline_.slice(line_.begin, line_.first).find('\t') != std::string_view::npos;
    const std::string subject =
        edits.size() > 1 ? fmt::format("this line and {} more are", edits.size() - 1) : "this line is";
    readings_.push_back({{fmt::format("{} indented with {}", subject, tab ? "a tab" : "no-break spaces (U+00A0)"),
                          "YAML is indented with plain spaces only", line_.begin, line_.first, std::move(edits)},
                         doubt,
                         true});
  }

  const Outline& outline_;
  const Line& line_;
  Readings& readings_;
};

}  // namespace

void read_as_tabs(const FaultSite& site, Readings& readings) { TabReader(site, readings).read(); }

}  // namespace usher::manifest
