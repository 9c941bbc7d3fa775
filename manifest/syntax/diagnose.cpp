#include "manifest/syntax/diagnose.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "base/text.h"
#include "document/layout.h"
#include "manifest/syntax/choice.h"
#include "manifest/syntax/excerpt.h"
#include "manifest/syntax/readings.h"

namespace usher::manifest {
namespace {

std::optional<Correction> best_reading(const FaultSite& site, Readings readings, bool may_be_json, Budget& budget) {
  std::vector<Trial> trials = try_readings(site, readings, may_be_json, budget);
  return choose(trials);
}

// Text that is meant for a template engine or a reader, and not for a YAML parser.
std::optional<Correction> unfinished_text(const FaultSite& site) {
  const Outline& outline = site.outline;
  for (const Line* line : {outline.before(site.line), &site.line}) {
    if (line == nullptr || !line->is_code()) continue;
    const std::string_view code = outline.slice(line->first, line->end);
    if (code.starts_with("<<<<<<< ") || code == "=======" || code.starts_with(">>>>>>> ")) {
      return Correction{"the marks of a merge conflict are still in the file", "resolve the conflict", line->first,
                        line->end};
    }
    if (line->indent() == 0 && code.starts_with("```")) {
      return Correction{"the fence of a Markdown code block is still in the file",
                        "",
                        line->first,
                        line->end,
                        {{line->begin, next_line(outline.text(), line->end), ""}}};
    }
    if (code.starts_with("{{") || code.starts_with("{%")) {
      return Correction{fmt::format("{} is a template's instruction, which was never rendered", quote(code)),
                        "check the rendered text, as in: helm template . | usher check -", line->first, line->end};
    }
  }
  const std::string_view value = outline.value(site.line);
  if (outline.key(site.line) == "image" && value.ends_with(':') && value.find(' ') == std::string_view::npos) {
    return Correction{fmt::format("the image {} has an empty tag", quote(value)),
                      "write the tag after the colon; a variable that is not set often leaves it empty",
                      site.line.value,
                      site.line.value_end,
                      {{site.line.value_end - 1, site.line.value_end, ""}},
                      Trust::kPlaceholder};
  }
  const std::size_t open = value.find("{{");
  if (open == std::string_view::npos || (value[0] != '{' && value[0] != '[')) return std::nullopt;
  const std::size_t close = value.find("}}", open);
  const std::string_view placeholder = value.substr(open, close == std::string_view::npos ? close : close + 2 - open);
  return Correction{fmt::format("the placeholder {} was never filled in", quote(placeholder)),
                    "render the template first; if the braces are meant as text, put the value in quotes",
                    site.line.value + open,
                    site.line.value + open + placeholder.size(),
                    {{site.line.value, site.line.value_end, in_quotes(value)}},
                    Trust::kPlaceholder};
}

Correction bad_separator(const Source& source, const ParseError& fault) {
  const std::size_t end = line_end(source.text, 0);
  const std::string_view rest = source.text.substr(fault.offset, end - fault.offset);
  if (colon_of_key(rest) != std::string_view::npos || rest.starts_with("{")) {
    return {"\"---\" and the first line of its document are on one line",
            "the document starts on the next line",
            fault.offset,
            end,
            {{3, fault.offset, std::string(source.line_end)}}};
  }
  return {fault.problem, "write the three dashes alone", fault.offset, end, {{3, end, ""}}, Trust::kGuess};
}

// In JSON, or between brackets that span lines.
void read_as_lost_comma(const FaultSite& site, Readings& readings) {
  const std::string_view before = site.outline.text().substr(0, site.offset);
  const std::size_t end = before.find_last_not_of(" \t\r\n") + 1;
  if (end == 0 || is_one_of(before[end - 1], ",:[{")) return;
  if (end == site.offset && site.outline.text().substr(end, 1) != "{") return;
  readings.push_back({{"a comma is missing after this value", "", end - 1, end, {{end, end, ","}}}});
}

Readings readings_of(const FaultSite& site, const Tape& tape) {
  Readings readings;
  if (tape.json || (!tape.tokens.empty() && tape.tokens.back().in_flow && tape.tokens.back().style != Style::kPlain)) {
    read_as_lost_comma(site, readings);
  }
  if (tape.json) return readings;
  if (site.line.tabbed) read_as_tabs(site, readings);
  read_as_unclosed(site, readings);
  if (site.line.tabbed || !site.line.is_code()) return readings;
  for (const auto read : {read_as_fused, read_as_unquoted, read_as_bad_punctuation, read_as_misaligned,
                          read_as_lost_parent, read_as_lost_dash}) {
    read(site, readings);
  }
  return readings;
}

// Nothing unless an excerpt has the same fault, and a sure repair that stays clear of what is left out.
std::optional<Correction> best_in_excerpt(const FaultSite& whole, Budget& budget) {
  const Edits elisions = elisions_before(whole.outline, whole.line);
  if (elisions.empty()) return std::nullopt;
  const std::string text = edited(whole.outline.text(), elisions);
  Tape tape;
  read_yaml(text, {}, tape);
  if (!tape.fault || offset_in_whole(elisions, tape.fault->offset) != whole.offset) return std::nullopt;
  const Outline outline(text);
  const FaultSite site{outline, outline.at(tape.fault->offset), tape.fault->offset, whole.line_end};
  std::optional<Correction> found = best_reading(site, readings_of(site, tape), false, budget);
  const std::size_t shift = whole.offset - site.offset;
  if (!found || found->trust != Trust::kSure ||
      offset_in_whole(elisions, found->edits.front().begin) != found->edits.front().begin + shift) {
    return std::nullopt;
  }
  found->begin += shift;
  found->end += shift;
  for (Edit& edit : found->edits) {
    edit.begin += shift;
    edit.end += shift;
  }
  return found;
}

Correction unexplained(const FaultSite& site, const ParseError& fault) {
  Correction correction{fault.problem, "", fault.offset, fault.offset + 1};
  if (fault.kind == ParseError::Kind::kJson) {
    correction.message = "this is not JSON: " + printable(fault.problem);
  } else if (fault.kind == ParseError::Kind::kUnread) {
    correction.message = "the document ends before this line, and kubectl silently drops the rest";
    correction.hint = "start another document with \"---\", or line this up with the first line";
  } else if (fault.kind == ParseError::Kind::kGrammar && site.outline.text().substr(fault.offset).starts_with('\\')) {
    correction.message =
        fmt::format("{} is no escape in double quotes", printable(site.outline.text().substr(fault.offset, 2)));
    correction.hint = "double the backslash, or leave it out";
  } else if (fault.problem.starts_with("did not find expected ','")) {
    correction.message = "between these brackets, a comma, quote or bracket is missing or is one too many";
    correction.hint = "inside double quotes, write \\\" for a quote";
  } else if (fault.kind == ParseError::Kind::kGrammar) {
    correction.message = fmt::format("this line does not fit with the ones before it ({})", fault.problem);
    correction.hint = "look for a lost line, or for a wrong indentation, quote or bracket, here or above";
  }
  return correction;
}

}  // namespace

Correction diagnose(const Source& source, bool may_be_json, Budget& budget) {
  const Tape& tape = source.tree.tape;
  const ParseError& fault = *tape.fault;
  if (fault.kind == ParseError::Kind::kFatal) return {fault.problem, "", fault.offset, fault.offset + 1};
  if (fault.kind == ParseError::Kind::kSeparator) return bad_separator(source, fault);
  if (fault.kind == ParseError::Kind::kNotFinite) {
    const std::size_t end = source.text.find_first_not_of("+-.infINFaA", fault.offset);
    return {
        fault.problem, "put it in quotes", fault.offset, end, {{fault.offset, fault.offset, "\""}, {end, end, "\""}}};
  }
  const Outline outline(source.text);
  budget.spend(source.text.size() / 4);
  const FaultSite site{outline, outline.at(fault.offset), fault.offset, source.line_end};
  if (std::optional<Correction> found = unfinished_text(site)) return *found;
  constexpr std::size_t kCheapToParse = 1024;
  if (!tape.json && fault.offset > kCheapToParse) {
    if (std::optional<Correction> found = best_in_excerpt(site, budget)) return *found;
  }
  return best_reading(site, readings_of(site, tape), may_be_json, budget).value_or(unexplained(site, fault));
}

}  // namespace usher::manifest
