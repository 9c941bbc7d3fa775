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
    const std::span<const Kind> kinds = built_in_kinds();
    if (is_top_level && std::ranges::find(kinds, name, &Kind::name) != kinds.end()) return true;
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

void place_in_block(const BlockOffsets& in_file, Notes::Entry& entry) {
  entry.begin = in_file(entry.begin);
  entry.end = in_file(entry.end);
  for (std::size_t& offset : entry.write_from) offset = in_file(offset);
  for (std::size_t& offset : entry.problem.remove) offset = in_file(offset);
  for (Problem::Line& line : entry.problem.write) line.text.insert(0, in_file.indentation, ' ');
}

// In quotes, the workload's lines are not the file's.
void place_at_key(const Token& key, std::string_view text, Notes::Entry& entry) {
  const auto line = std::ranges::count(text.substr(0, entry.begin), '\n') + 1;
  entry.problem.finding.message += fmt::format(" (at line {} of this value)", line);
  entry = {{std::move(entry.problem.finding)}, key.content, key.end};
}

}  // namespace

std::vector<Notes::Entry> check_embedded_workloads(const Source& source, const Value& config_map, const Rules& rules) {
  std::vector<Notes::Entry> entries;
  Rules inner = rules;
  inner.text = {.has_placeholders = true, .is_partial = true};
  for (const Value& value : config_map["data"].members()) {
    if (!looks_like_manifest(value.string()) || !names_workload_kind(value.text())) continue;
    const Token& token = source.tree.tape.resolved(value.origin());
    std::optional<BlockOffsets> in_file;
    if (source.text[token.content] == '|') in_file.emplace(source.text, token, value.text());
    if (in_file && !in_file->has_same_lines) in_file.reset();
    for (Notes::Entry& entry : take_notes(value.text(), inner, Examiner::Task::kCheck).entries) {
      in_file ? place_in_block(*in_file, entry) : place_at_key(*source.tree.key_token(value), value.text(), entry);
      entry.problem.repairable = false;
      entry.repair.clear();
      // A patch would be against the embedded object, and its reader would take it for the ConfigMap's.
      for (Remedy& remedy : entry.problem.finding.remedies) remedy.patch.clear();
      entries.push_back(std::move(entry));
    }
  }
  return entries;
}

}  // namespace usher::manifest
