#include "manifest/embedded.h"

#include <fmt/format.h>

#include <algorithm>

#include "document/layout.h"
#include "workload/kinds.h"

namespace usher::manifest {
namespace {

// The text need not parse.
bool names_workload_kind(std::string_view text) {
  for (std::size_t at = 0; (at = text.find("kind", at)) != std::string_view::npos; ++at) {
    const bool is_top_level = at == 0 || text[at - 1] == '\n' || text[at - 1] == '"';
    std::string_view name = text.substr(std::min(text.find_first_not_of("\"': ", at + 4), text.size()));
    name = name.substr(0, name.find_first_of("\"', \r\n"));
    if (is_top_level && std::ranges::count(built_in_kinds(), name, &Kind::name) > 0) return true;
  }
  return false;
}

// From the offsets of a `|` block's text to those of the file, where each line has gained the block's indentation.
class BlockOffsets {
 public:
  BlockOffsets(std::string_view file, const Token& block, std::string_view text) {
    std::size_t outer = next_line(file, block.content);
    for (std::size_t inner = 0; inner < text.size(); inner = next_line(text, inner), outer = next_line(file, outer)) {
      const std::string_view written = file.substr(outer, line_end(file, outer) - outer);
      const std::string_view read = text.substr(inner, line_end(text, inner) - inner);
      has_same_lines = written.ends_with(read);
      if (!has_same_lines) return;
      const std::size_t added = written.size() - read.size();
      indentation = std::max(indentation, added);
      lines_.emplace_back(inner, outer + added);
    }
  }

  std::size_t operator()(std::size_t offset) const {
    const auto [inner, outer] = *std::prev(std::ranges::upper_bound(lines_, offset, {}, &Start::first));
    return outer + offset - inner;
  }

  std::size_t indentation = 0;
  // False where reading changed a line, as it does one with a byte that is not UTF-8.
  bool has_same_lines = true;

 private:
  using Start = std::pair<std::size_t, std::size_t>;
  std::vector<Start> lines_;
};

void place_in_block(const BlockOffsets& in_file, PlacedFinding& placed) {
  placed.begin = in_file(placed.begin);
  placed.end = in_file(placed.end);
  for (PlacedFinding::Line& line : placed.write) line.offset = in_file(line.offset);
  for (std::size_t& offset : placed.remove) offset = in_file(offset);
  for (PlacedFinding::Line& line : placed.write) line.text.insert(0, in_file.indentation, ' ');
}

// In quotes, the workload's lines are not the file's.
void place_at_key(const Token& key, std::string_view text, PlacedFinding& placed) {
  const auto line = std::ranges::count(text.substr(0, placed.begin), '\n') + 1;
  placed.finding.message += fmt::format(" (at line {} of this value)", line);
  placed = {std::move(placed.finding), key.content, key.end};
}

}  // namespace

std::vector<PlacedFinding> check_embedded_workloads(const Source& source, const Value& config_map, const Rules& rules) {
  std::vector<PlacedFinding> findings;
  Rules inner = rules;
  inner.text = {.has_placeholders = true, .is_partial = true};
  for (const Value& value : config_map["data"].members()) {
    if (!looks_like_manifest(value.string()) || !names_workload_kind(value.text())) continue;
    const Token& token = source.tree.tape.resolved(value.origin());
    std::optional<BlockOffsets> in_file;
    if (source.text[token.content] == '|') in_file.emplace(source.text, token, value.text());
    if (in_file && !in_file->has_same_lines) in_file.reset();
    for (PlacedFinding& placed : take_notes(value.text(), inner, Examiner::Task::kCheck).findings) {
      in_file ? place_in_block(*in_file, placed) : place_at_key(*source.tree.key_token(value), value.text(), placed);
      placed.repairable = false;
      placed.replacements.clear();
      // A patch would be against the embedded object, and its reader would take it for the ConfigMap's.
      for (Remedy& remedy : placed.finding.remedies) remedy.patch.clear();
      findings.push_back(std::move(placed));
    }
  }
  return findings;
}

}  // namespace usher::manifest
