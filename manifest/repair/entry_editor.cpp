#include "manifest/repair/entry_editor.h"

#include <fmt/core.h>

#include "document/layout.h"

namespace usher::manifest {

std::string_view EntryEditor::entry_text(std::uint32_t entry, bool with_comment) const {
  const Token& value = tokens_[entry];
  const std::size_t end = with_comment && !value.in_flow ? line_end(text_, value.end) : value.end;
  return text_.substr(tokens_[entry - 1].begin, end - tokens_[entry - 1].begin);
}

std::size_t EntryEditor::key_column(std::uint32_t entry) const { return column_of(text_, tokens_[entry - 1].begin); }

bool EntryEditor::keeps_comments(std::uint32_t map) const {
  return tokens_[map].style != Style::kFlow && !tokens_[map].in_flow;
}

std::optional<Edit> EntryEditor::removal(std::uint32_t map, std::uint32_t entry, bool with_comment) const {
  const std::size_t begin = tokens_[entry - 1].begin;
  const std::size_t end = tokens_[entry].end;
  if (entry <= map || entry >= tokens_[map].next) return std::nullopt;  // it is merged in from an anchor
  if (!tokens_[entry].in_flow && leads_line(text_, begin)) {
    const std::size_t comment = text_.substr(0, line_end(text_, end)).find('#', end);
    if (!with_comment && comment != std::string_view::npos) return Edit{begin, comment, ""};
    return Edit{line_begin(text_, begin), next_line(text_, end), ""};
  }
  if (tokens_[entry].next < tokens_[map].next) return Edit{begin, tokens_[tokens_[entry].next].begin, ""};
  const std::vector<std::uint32_t> entries = source_.tree.tape.children(map);
  return Edit{entries.size() > 1 ? tokens_[entries[entries.size() - 2]].end : begin, end, ""};
}

std::optional<Edits> EntryEditor::insertion(std::uint32_t map, std::span<const std::string> keys,
                                            std::string_view entries, std::size_t from) const {
  const Token& token = tokens_[map];
  if (token.style == Style::kAlias) return std::nullopt;
  const std::vector<std::uint32_t> present = source_.tree.tape.children(map);
  if (!keeps_comments(map)) return Edits{flow_insertion(token, present, keys, entries)};

  Edits edits;
  if (token.type == Type::kNull && token.end > token.content) {
    edits.push_back({text_.find_last_not_of(' ', token.content - 1) + 1, token.end, ""});
  }
  const std::size_t step = step_at(map);
  std::size_t column = present.empty() ? key_column(map) + step : key_column(present.front());
  std::string lines;
  for (const std::string& key : keys) {
    lines += fmt::format("{:{}}{}:{}", "", column, spelt(key, false), source_.line_end);
    column += step;
  }
  lines += fmt::format("{:{}}{}{}", "", column, reindented(entries, from, column), source_.line_end);
  const std::size_t at = next_line(text_, token.end);
  edits.push_back({at, at, lines});
  return edits;
}

std::size_t EntryEditor::step_at(std::uint32_t token) const {
  for (; token > 0; --token) {
    if (tokens_[token].type != Type::kObject || tokens_[token].style != Style::kBlock) continue;
    if (leads_line(text_, tokens_[token + 1].begin) && key_column(token + 2) > key_column(token)) {
      return key_column(token + 2) - key_column(token);
    }
  }
  return 2;
}

Edit EntryEditor::flow_insertion(const Token& map, const std::vector<std::uint32_t>& present,
                                 std::span<const std::string> keys, std::string_view entries) const {
  std::string text;
  for (const std::string& key : keys) text += spelt(key, source_.tree.tape.json) + ": {";
  text.append(entries).append(keys.size(), '}');
  if (present.empty()) return {map.content, map.end, "{" + text + "}"};
  const std::size_t end = tokens_[present.back()].end;
  const std::size_t space = text_.find_last_not_of(" \t\r\n", tokens_[present.back() - 1].begin - 1) + 1;
  const std::string_view gap = text_.substr(space, tokens_[present.back() - 1].begin - space);
  return {end, end, fmt::format(",{}{}", gap.empty() ? " " : gap, text)};
}

}  // namespace usher::manifest
