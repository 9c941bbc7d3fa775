// Readings in which a line break, a colon or a space is missing.
#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "manifest/syntax/indentation.h"
#include "manifest/syntax/readings.h"
#include "manifest/syntax/usual_keys.h"

namespace usher::manifest {
namespace {

constexpr std::size_t kLongestKey = 320;
constexpr std::size_t kMostJoints = 40;

// Blanks in a line, after which another line seems to start.
struct Joint {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string_view key;  // empty before a list item that is no entry
  bool dash = false;

  std::size_t gap() const { return end - begin; }
};

std::string_view leading_key(std::string_view text) {
  const std::size_t colon = colon_of_key(text.substr(0, kLongestKey));
  if (colon == std::string_view::npos) return {};
  const std::string_view key = text.substr(0, colon);
  return key[0] == '"' || key[0] == '\'' || annotation_key_error(key).empty() ? key : std::string_view();
}

std::vector<Joint> joints_of(const Outline& outline, const Line& line) {
  const std::string_view text = outline.text().substr(0, line.value_end);
  const bool has_key = !leading_key(text.substr(std::min(line.start, text.size()))).empty();
  std::vector<Joint> joints;
  std::size_t at = has_key ? line.colon + 1 : line.start;
  // A template's "{{-" takes the indentation too: "labels:app: web".
  if (const std::size_t colon = text.find(':', line.start); colon < line.colon) {
    const bool dash = text.substr(colon + 1).starts_with("- ");
    const std::string_view key = leading_key(text.substr(colon + (dash ? 3 : 1)));
    if (!key.empty() && usual_field(outline.slice(line.start, colon)) != nullptr) {
      return {{colon + 1, colon + 1, key, dash}};
    }
  }
  while (at < text.size() && joints.size() < kMostJoints) {
    const std::size_t word = text.find_first_not_of(" \t", at);
    if (word == std::string_view::npos) break;
    const std::string_view rest = text.substr(word);
    const bool dash = rest.starts_with("- ");
    const std::string_view key = leading_key(rest.substr(dash ? 2 : 0));
    if (word > at && (!key.empty() || (dash && (word > at + 1 || word == line.value)))) {
      joints.push_back({at, word, key, dash});
    }
    const std::size_t closed = closed_length(rest);
    std::size_t skipped = closed == std::string_view::npos ? 0 : closed;
    if (dash && !key.empty()) skipped = 2;
    at = text.find_first_of(" \t", word + skipped);
  }
  return joints;
}

// A lost line break often leaves the next line's indentation behind.
bool keeps_indentation(const Joint& joint, std::size_t column) {
  return joint.gap() > 1 && (joint.gap() == column || joint.gap() == column + 1);
}

Correction splitting(const FaultSite& site, const Line& line, const Joint& joint, std::size_t column) {
  const std::string parent = quote(site.outline.slice(line.start, std::min(line.colon + 1, joint.begin)));
  Correction correction{.begin = joint.end, .end = joint.end + joint.key.size() + (joint.dash ? 2 : 0)};
  if (joint.end == line.value || joint.gap() == 0) {
    correction.message = fmt::format("{} and its first {} are on one line", parent, joint.dash ? "item" : "entry");
    correction.hint = joint.dash ? "a list's items start on the next line" : "a map's entries start on the next line";
  } else {
    correction.message = fmt::format("{} and {} are on one line", quote(site.outline.name(line)),
                                     joint.key.empty() ? "the next item" : quote(joint.key));
    correction.hint = "each entry needs a line of its own";
    if (site.outline.text()[joint.begin - 1] == ',') correction.trust = Trust::kGuess;
  }
  correction.edits.push_back({joint.begin, joint.end, fmt::format("{}{:{}}", site.line_end, "", column)});
  return correction;
}

int doubt_about(const FaultSite& site, const Line& line, const Joint& joint, std::size_t column) {
  if (keeps_indentation(joint, column)) return 0;
  const bool leaves_key_empty = joint.end == line.value && column + (joint.dash ? 1 : 0) <= line.column();
  if (leaves_key_empty) return Penalty::kUnlikely;
  if (joint.gap() > 2) return 2;
  if (joint.end == line.value || joint.gap() == 0) return 0;
  const bool after_one_word =
      site.outline.slice(std::min(line.value, joint.begin), joint.begin).find(' ') == std::string_view::npos;
  const bool like_a_key = usual_field(joint.key) != nullptr || joint.key.find('/') != std::string_view::npos;
  return after_one_word && like_a_key ? Penalty::kSlight : Penalty::kUnusual;
}

void add_splits(const FaultSite& site, const Line& line, Readings& readings) {
  const Outline& outline = site.outline;
  const std::vector<Joint> joints = joints_of(outline, line);
  for (std::size_t at = 0; at < std::min<std::size_t>(joints.size(), 3); ++at) {
    const Joint& joint = joints[at];
    std::vector<std::size_t> columns = columns_between(outline, &line, outline.after(line), joint.dash);
    columns.insert(columns.begin(), {line.column() + outline.step(), line.column() + 2});
    if (joint.gap() > 1) columns.push_back(joint.gap());
    for (const std::size_t column : columns) {
      Correction correction = splitting(site, line, joint, column);
      for (const Joint& later : std::span(joints).subspan(at + 1)) {
        if (later.gap() <= 2) continue;
        const std::size_t kept = later.gap() - (joint.gap() == column + 1 ? 1 : 0);
        correction.edits.push_back({later.begin, later.end, fmt::format("{}{:{}}", site.line_end, "", kept)});
      }
      readings.push_back({std::move(correction), doubt_about(site, line, joint, column)});
    }
  }
}

// "key: |" with the first line of its text behind it.
void add_block_split(const FaultSite& site, Readings& readings) {
  const Line& line = site.line;
  const std::string_view value = site.outline.value(line);
  const std::size_t gap = value.find(' ');
  if (gap == std::string_view::npos || !is_block_header(value.substr(0, gap))) return;
  const Joint joint{line.value + gap, line.value + value.find_first_not_of(' ', gap)};
  const Line* below = site.outline.after(line);
  std::size_t column = joint.gap() > line.column() ? joint.gap() : line.column() + site.outline.step();
  const bool goes_on = below != nullptr && below->indent() > line.column();
  if (goes_on) column = std::min(column, below->indent());
  readings.push_back(
      {{fmt::format("the text of a {} block starts on the line of that mark", quote(value.substr(0, gap))),
        "it starts on the next line",
        joint.end,
        line.value_end,
        {{joint.begin, joint.end, fmt::format("{}{:{}}", site.line_end, "", column)}},
        value[0] == '|' || joint.gap() > 1 || goes_on ? Trust::kSure : Trust::kGuess}});
}

void add_punctuation(const FaultSite& site, const Line& line, Readings& readings) {
  const std::string_view text = site.outline.slice(line.start, std::max(line.start, line.value_end));
  const auto add = [&](std::string message, std::string_view hint, std::size_t begin, std::size_t length,
                       std::string_view written) {
    const std::size_t at = line.start + begin;
    readings.push_back(
        {{std::move(message), std::string(hint), at, at + 1, {{at, at + length, std::string(written)}}}});
  };
  if (line.has_dash() && site.outline.text()[line.first + 1] == '\t') {
    readings.push_back(
        {{"a tab follows the dash", "write a space", line.first + 1, line.start, {{line.first + 1, line.start, " "}}}});
  }
  if (!line.has_dash() && text.size() > 1 && text[0] == '-' && text[1] != '-') {
    add("no space follows the dash", "a list item starts with a dash and a space", 0, 1, "- ");
    // "-v" among arguments may have lost its "- " instead.
    if (line.kind == Line::Kind::kBare && text[1] != '"') readings.back().correction.trust = Trust::kGuess;
  }
  const std::size_t closed = text.starts_with('"') ? closed_length(text) : 0;
  const std::size_t mark = std::min(text.find_first_of(":= ", closed), text.size());
  const std::string_view key = text.substr(0, mark);
  if ((line.kind == Line::Kind::kEntry && line.start + mark == line.colon) || key.empty() ||
      (closed != mark && !annotation_key_error(key).empty())) {
    return;
  }
  constexpr std::string_view kForm = "an entry is a key, a colon, a space and a value";
  const std::size_t after = std::min(text.find_first_not_of(' ', mark), text.size());
  if (text.substr(mark).starts_with(":\u00A0")) {
    add(fmt::format("the space after {} is a no-break space (U+00A0)", quote(text.substr(0, mark + 1))),
        "write a plain space", mark + 1, 2, " ");
  } else if (text.substr(mark).starts_with(':') && !text.substr(mark).starts_with("://")) {
    add(fmt::format("no space follows the colon of {}", quote(key)), kForm, mark, 1, ": ");
  } else if (text.substr(after).starts_with('=')) {
    const std::size_t value = std::min(text.find_first_not_of(' ', after + 1), text.size());
    add(fmt::format("{} is followed by \"=\" where YAML has a colon", quote(key)), kForm, mark, value - mark, ": ");
  } else if (line.kind == Line::Kind::kBare) {
    add(fmt::format("the colon is missing after {}", quote(key)), kForm, mark, 0, ":");
    if (usual_field(key) == nullptr && key.find('/') == std::string_view::npos) {
      readings.back().correction.trust = Trust::kGuess;
    }
  }
}

// "annotations: {}" from a template, with entries added below it.
void add_emptiness_removal(const FaultSite& site, const Line& line, Readings& readings) {
  const std::string_view value = site.outline.value(line);
  if (line.kind != Line::Kind::kEntry || (value != "{}" && value != "[]" && value != "null" && value != "~")) return;
  readings.push_back(
      {{fmt::format("{} is written as {}, and yet has lines under it", quote(site.outline.key(line)), value),
        fmt::format("delete the {}", value),
        line.value,
        line.value_end,
        {{line.colon + 1, line.value_end, ""}}},
       Penalty::kSlight});
  readings.back().bears_on = site.line.end;
}

}  // namespace

void read_as_fused(const FaultSite& site, Readings& readings) {
  add_splits(site, site.line, readings);
  add_block_split(site, readings);
  if (const Line* above = site.outline.before(site.line)) add_splits(site, *above, readings);
}

void read_as_bad_punctuation(const FaultSite& site, Readings& readings) {
  add_punctuation(site, site.line, readings);

  // Lines without a proper key run on into the next one, where the parser stops.
  const Line* above = site.outline.before(site.line);
  if (above == nullptr) return;
  add_punctuation(site, *above, readings);

  add_emptiness_removal(site, *above, readings);
  Readings each;
  for (; above != nullptr && above->kind == Line::Kind::kBare && each.size() < kMostJoints;
       above = site.outline.before(*above)) {
    const std::size_t before = each.size();
    add_punctuation(site, *above, each);
    if (each.size() != before + 1) break;
    if (before == 0) continue;
    Correction& all = each.back().correction;
    all.edits.insert(all.edits.end(), each[before - 1].correction.edits.begin(),
                     each[before - 1].correction.edits.end());
    all.trust = std::min(all.trust, each[before - 1].correction.trust);
    readings.push_back(each.back());
  }
}

}  // namespace usher::manifest
