// The repair of a key that is written twice in one map.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "document/layout.h"
#include "manifest/repair/entry_editor.h"
#include "manifest/repair/plan.h"

namespace usher::manifest {
namespace {

// Both values in one, as kubectl would read them once they stand under one key.
Document merged(const Value& earlier, const Value& later) {
  Document data;
  Value& map = data.add(nullptr, {}, Type::kObject);
  std::unordered_set<std::string_view> keys;
  for (const Value* part : {&later, &earlier}) {
    for (const Value& member : part->members()) {
      if (keys.insert(member.key()).second) data.copy(&map, member.key(), member);
    }
  }
  return data;
}

std::optional<Edits> merging(const Source& source, const EntryEditor& editor, const Duplicate& duplicate) {
  const std::vector<Token>& tokens = source.tree.tape.tokens;
  const Token& later = tokens[duplicate.later];
  if (later.style == Style::kAlias) return std::nullopt;
  const std::vector<std::uint32_t> entries = source.tree.tape.children(duplicate.later);
  const std::size_t from = editor.key_column(entries.front());
  if (later.style == Style::kBlock && editor.keeps_comments(duplicate.earlier)) {
    const std::size_t comment = source.text.find('#', tokens[duplicate.later - 1].end);
    const std::size_t begin = std::min<std::size_t>(comment, tokens[entries.front() - 1].begin);
    return editor.insertion(duplicate.earlier, {}, source.text.substr(begin, line_end(source.text, later.end) - begin),
                            from);
  }
  if (editor.entry_text(duplicate.later, true).find(" #") != std::string_view::npos) return std::nullopt;
  const std::string gap =
      editor.keeps_comments(duplicate.earlier) ? fmt::format("{}{:{}}", source.line_end, "", from) : ", ";
  std::string text;
  for (const std::uint32_t entry : entries) {
    text.append(text.empty() ? "" : gap).append(editor.entry_text(entry, false));
  }
  return editor.insertion(duplicate.earlier, {}, text, from);
}

}  // namespace

bool can_merge(const Value& earlier, const Value& later) {
  const auto is_map_or_null = [](const Value& node) { return node.is_object() || !node.is_set(); };
  if (!is_map_or_null(earlier) || !is_map_or_null(later)) return same_data(earlier, later);
  std::unordered_map<std::string_view, const Value*> members;
  for (const Value& member : earlier.members()) members[member.key()] = &member;
  return std::ranges::all_of(later.members(), [&](const Value& member) {
    const auto found = members.find(member.key());
    return found == members.end() || can_merge(*found->second, member);
  });
}

std::optional<Plan> plan_duplicate(const Source& source, const Duplicate& duplicate) {
  const Tape& tape = source.tree.tape;
  Document earlier = data_of(tape, duplicate.earlier);
  const Document later = data_of(tape, duplicate.later);
  if (!earlier.root().exists() || !can_merge(earlier.root(), later.root())) return std::nullopt;

  const EntryEditor editor(source);
  const bool equal = same_data(earlier.root(), later.root());
  const bool is_empty = later.root().size() == 0;
  const std::optional<Edit> removal = editor.removal(duplicate.map->origin(), duplicate.later, !equal && !is_empty);
  if (!removal) return std::nullopt;
  if (equal) return Plan{{*removal}};
  const Value& winner = (*duplicate.map)[tape.resolved(duplicate.later - 1).text];
  if (winner.origin() != duplicate.later) return std::nullopt;  // the last of three goes first
  if (is_empty) return Plan{{*removal}, {replacing(winner, std::move(earlier))}};

  std::optional<Edits> edits = merging(source, editor, duplicate);
  if (!edits) return std::nullopt;
  edits->push_back(*removal);
  return Plan{std::move(*edits), {replacing(winner, merged(earlier.root(), winner))}};
}

}  // namespace usher::manifest
