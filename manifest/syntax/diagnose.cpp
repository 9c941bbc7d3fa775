#include "manifest/syntax/diagnose.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "manifest/syntax/excerpt.h"
#include "manifest/syntax/readings.h"
#include "manifest/text/layout.h"
#include "model/text.h"

namespace usher::manifest {
namespace {

// By how much the best reading has to beat each one with other data.
constexpr int kClearLead = 2;

struct Trial {
  Reading* reading = nullptr;
  std::size_t unread = 0;  // bytes from the next fault to the end
  Oddity oddity;

  bool adds_stranger() const { return reading->adds_key && oddity.starts_with_stranger; }
  bool is_odd() const {
    return adds_stranger() || oddity.worst_in_range >= (reading->adds_key ? Oddity::kUnusual : Oddity::kWrong);
  }
  int cost() const { return oddity.total + reading->doubt + (adds_stranger() ? Oddity::kUnlikely : 0); }
  // Quotes around a whole line make anything parse, so reading further counts only with a sensible result.
  auto rank() const { return std::tuple(is_odd() && !reading->moves_lines, unread); }
};

// `reached` is the next fault, in the edited text.
bool gets_further(const Scene& scene, const Reading& reading, std::size_t reached) {
  const Edits& edits = reading.diagnosis.edits;
  if (reached <= edits.front().begin + edits.front().text.size()) return false;
  // An open quote runs on past other faults, which show only once it is closed.
  if (reading.closes) return reached > line_end(scene.outline.text(), edits.front().end) + 1;
  std::size_t to_pass = reading.moves_lines && !scene.line.tabbed ? scene.line.end : scene.offset;
  const std::size_t original = to_pass;
  for (const Edit& edit : edits) {
    if (edit.begin <= original) to_pass += edit.text.size() - (edit.end - edit.begin);
  }
  return reached > to_pass;
}

std::vector<Trial> try_readings(const Scene& scene, Readings& readings, bool may_be_json, Budget& budget) {
  const std::string_view text = scene.outline.text();
  std::vector<Trial> trials;
  std::set<Edits> tried;
  Tape tape;
  for (Reading& reading : readings) {
    const Edits& edits = reading.diagnosis.edits;
    if (edits.empty() || !tried.insert(edits).second) continue;
    if (budget.is_spent()) return {};
    const std::string changed = edited(text, edits);
    read_piece({changed, may_be_json}, {}, tape);
    const std::size_t reached = tape.fault ? tape.fault->offset : changed.size();
    budget.spend(reached + changed.size() / 32);
    const std::size_t unread = tape.fault ? changed.size() - reached + 1 : 0;
    if (tape.fault && !gets_further(scene, reading, reached)) continue;
    const std::size_t end =
        line_end(changed, std::max(edits.back().end, reading.bears_on) + changed.size() - text.size());
    trials.push_back(
        {&reading, unread, oddity_of(tape, changed, scene.outline.step(), line_begin(text, edits.front().begin), end)});
  }
  return trials;
}

std::optional<Diagnosis> best_reading(const Scene& scene, Readings readings, bool may_be_json, Budget& budget) {
  std::vector<Trial> trials = try_readings(scene, readings, may_be_json, budget);
  if (trials.empty()) return std::nullopt;
  std::ranges::stable_sort(trials, {}, [](const Trial& trial) { return std::pair(trial.rank(), trial.cost()); });
  // Where nothing makes sense, the guess is the reading that gets furthest.
  const bool nothing_fits = trials.front().is_odd();
  if (nothing_fits) {
    std::ranges::stable_sort(trials, {}, [](const Trial& trial) { return std::pair(trial.unread, trial.cost()); });
  }
  const Trial& best = trials.front();
  const bool has_rival = std::ranges::any_of(trials, [&](const Trial& other) {
    return other.rank() == best.rank() && other.oddity.data != best.oddity.data &&
           other.cost() < best.cost() + kClearLead;
  });
  Diagnosis diagnosis = std::move(best.reading->diagnosis);
  if (has_rival || nothing_fits) diagnosis.trust = std::min(diagnosis.trust, Trust::kGuess);
  return diagnosis;
}

// Text that is meant for a template engine or a reader, and not for a YAML parser.
std::optional<Diagnosis> unfinished_text(const Scene& scene) {
  const Outline& outline = scene.outline;
  for (const Line* line : {outline.before(scene.line), &scene.line}) {
    if (line == nullptr || !line->is_code()) continue;
    const std::string_view code = outline.slice(line->first, line->end);
    if (code.starts_with("<<<<<<< ") || code == "=======" || code.starts_with(">>>>>>> ")) {
      return Diagnosis{"the marks of a merge conflict are still in the file", "resolve the conflict", line->first,
                       line->end};
    }
    if (line->indent() == 0 && code.starts_with("```")) {
      return Diagnosis{"the fence of a Markdown code block is still in the file",
                       "",
                       line->first,
                       line->end,
                       {{line->begin, next_line(outline.text(), line->end), ""}}};
    }
    if (code.starts_with("{{") || code.starts_with("{%")) {
      return Diagnosis{fmt::format("{} is a template's instruction, which was never rendered", model::quote(code)),
                       "check the rendered text, as in: helm template . | usher check -", line->first, line->end};
    }
  }
  const std::string_view value = outline.value(scene.line);
  const std::size_t open = value.find("{{");
  if (open == std::string_view::npos || (value[0] != '{' && value[0] != '[')) return std::nullopt;
  const std::size_t close = value.find("}}", open);
  const std::string_view placeholder = value.substr(open, close == std::string_view::npos ? close : close + 2 - open);
  return Diagnosis{fmt::format("the placeholder {} was never filled in", model::quote(placeholder)),
                   "render the template first; if the braces are meant as text, put the value in quotes",
                   scene.line.value + open,
                   scene.line.value + open + placeholder.size(),
                   {{scene.line.value, scene.line.value_end, in_quotes(value)}},
                   Trust::kPlaceholder};
}

Diagnosis bad_separator(const Source& source, const ParseError& fault) {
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
void read_as_lost_comma(const Scene& scene, Readings& readings) {
  const std::string_view before = scene.outline.text().substr(0, scene.offset);
  const std::size_t end = before.find_last_not_of(" \t\r\n") + 1;
  if (end == 0 || is_one_of(before[end - 1], ",:[{")) return;
  if (end == scene.offset && scene.outline.text().substr(end, 1) != "{") return;
  readings.push_back({{"a comma is missing after this value", "", end - 1, end, {{end, end, ","}}}});
}

Readings readings_of(const Scene& scene, const Tape& tape) {
  Readings readings;
  if (tape.json || (!tape.tokens.empty() && tape.tokens.back().in_flow && tape.tokens.back().style != Style::kPlain)) {
    read_as_lost_comma(scene, readings);
  }
  if (tape.json) return readings;
  if (scene.line.tabbed) read_as_tabs(scene, readings);
  read_as_unclosed(scene, readings);
  if (scene.line.tabbed || !scene.line.is_code()) return readings;
  for (const auto read :
       {read_as_fused, read_as_unquoted, read_as_bad_punctuation, read_as_misaligned, read_as_lost_parent}) {
    read(scene, readings);
  }
  return readings;
}

// Nothing unless an excerpt has the same fault, and a sure repair that stays clear of what is left out.
std::optional<Diagnosis> best_in_excerpt(const Scene& whole, Budget& budget) {
  const Edits elisions = elisions_before(whole.outline, whole.line);
  if (elisions.empty()) return std::nullopt;
  const std::string text = edited(whole.outline.text(), elisions);
  Tape tape;
  read_yaml(text, {}, tape);
  if (!tape.fault || offset_in_whole(elisions, tape.fault->offset) != whole.offset) return std::nullopt;
  const Outline outline(text);
  const Scene scene{outline, outline.at(tape.fault->offset), tape.fault->offset, whole.line_end};
  std::optional<Diagnosis> found = best_reading(scene, readings_of(scene, tape), false, budget);
  const std::size_t shift = whole.offset - scene.offset;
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

Diagnosis unexplained(const Scene& scene, const ParseError& fault) {
  Diagnosis diagnosis{fault.problem, "", fault.offset, fault.offset + 1};
  if (fault.kind == ParseError::Kind::kJson) {
    diagnosis.message = "this is not JSON: " + model::printable(fault.problem);
  } else if (fault.kind == ParseError::Kind::kUnread) {
    diagnosis.message = "the document ends before this line, and kubectl silently drops the rest";
    diagnosis.hint = "start another document with \"---\", or line this up with the first line";
  } else if (fault.kind == ParseError::Kind::kGrammar && scene.outline.text().substr(fault.offset).starts_with('\\')) {
    diagnosis.message =
        fmt::format("{} is no escape in double quotes", model::printable(scene.outline.text().substr(fault.offset, 2)));
    diagnosis.hint = "double the backslash, or leave it out";
  } else if (fault.problem.starts_with("did not find expected ','")) {
    diagnosis.message = "between these brackets, a comma, quote or bracket is missing or is one too many";
    diagnosis.hint = "inside double quotes, write \\\" for a quote";
  } else if (fault.kind == ParseError::Kind::kGrammar) {
    diagnosis.message = fmt::format("this line does not fit with the ones before it ({})", fault.problem);
    diagnosis.hint = "look for a lost line, or for a wrong indentation, quote or bracket, here or above";
  }
  return diagnosis;
}

}  // namespace

Diagnosis diagnose(const Source& source, bool may_be_json, Budget& budget) {
  const Tape& tape = source.tree.tape;
  const ParseError& fault = *tape.fault;
  if (fault.kind == ParseError::Kind::kFatal) return {fault.problem, "", fault.offset, fault.offset + 1};
  if (fault.kind == ParseError::Kind::kSeparator) return bad_separator(source, fault);
  const Outline outline(source.text);
  budget.spend(source.text.size() / 4);
  const Scene scene{outline, outline.at(fault.offset), fault.offset, source.line_end};
  if (std::optional<Diagnosis> found = unfinished_text(scene)) return *found;
  constexpr std::size_t kCheapToParse = 1024;
  if (!tape.json && fault.offset > kCheapToParse) {
    if (std::optional<Diagnosis> found = best_in_excerpt(scene, budget)) return *found;
  }
  return best_reading(scene, readings_of(scene, tape), may_be_json, budget).value_or(unexplained(scene, fault));
}

}  // namespace usher::manifest
