// Repairs that take an entry out of one map, and may put it into another.
#include <fmt/core.h>

#include <algorithm>

#include "document/layout.h"
#include "manifest/repair/entry_editor.h"
#include "manifest/repair/plan.h"
#include "manifest/syntax/usual_keys.h"

namespace usher::manifest {
namespace {

bool is_within(const Value& node, const Value& ancestor) {
  return &node == &ancestor || (node.parent() != nullptr && is_within(*node.parent(), ancestor));
}

// The entry, or the outermost `labels:` or `metadata:` that would be left empty without it.
const Value& with_emptied_parents(const EntryEditor& editor, const Value& entry, const Value& destination) {
  const Value* top = &entry;
  for (const Value* parent = entry.parent(); parent->size() == 1 && !is_within(destination, *parent);
       parent = parent->parent()) {
    if (!holds_strings(parent->key()) && parent->key() != "metadata") break;
    const auto marks = [&](const Value& node) {
      const std::string_view text = editor.entry_text(node.origin(), true);
      return std::ranges::count(text, '#') + std::ranges::count(text, '&');
    };
    if (marks(*parent) != marks(entry)) break;
    top = parent;
  }
  return *top;
}

}  // namespace

std::optional<Plan> plan_move(const Source& source, const Value& entry, const Value& object,
                              const FieldPath& destination) {
  const Value& map = destination.nearest(object);
  const Value& present = destination.find(object)[entry.key()];
  if (source.tree.key_token(entry) == nullptr || (map.is_set() && !map.is_object()) || is_within(map, entry) ||
      (!map.is_object() && source.tree.key_token(map) == nullptr) || &present == &entry ||
      (present.exists() && !same_data(present, entry))) {
    return std::nullopt;
  }
  std::vector<std::string> keys;
  for (const auto& step : std::span(destination.steps()).subspan(FieldPath::of(map, object).steps().size())) {
    if (!std::holds_alternative<std::string>(step)) return std::nullopt;
    keys.push_back(std::get<std::string>(step));
  }

  const EntryEditor editor(source);
  const bool with_comment = !present.exists() && editor.keeps_comments(map.origin());
  const Value& removed = with_emptied_parents(editor, entry, map);
  const std::optional<Edit> removal = editor.removal(removed.parent()->origin(), removed.origin(), with_comment);
  if (!removal) return std::nullopt;
  const Value* around_both = removed.parent();
  while (!is_within(map, *around_both)) around_both = around_both->parent();
  Plan plan{{*removal}, {{DataChange::Action::kDrop, &removed}}, around_both};
  if (removed.parent()->size() == 1 && removed.parent() != &map && !source.tree.token(removed).in_flow) {
    Document null;
    null.add(nullptr, {}, Type::kNull);
    plan.changes.push_back(replacing(*removed.parent(), std::move(null)));
  }
  if (present.exists()) return plan;

  const std::size_t from = source.tree.token(entry).in_flow ? 0 : editor.key_column(entry.origin());
  const auto insertion = editor.insertion(map.origin(), keys, editor.entry_text(entry.origin(), with_comment), from);
  if (!insertion) return std::nullopt;
  plan.edits.insert(plan.edits.end(), insertion->begin(), insertion->end());
  std::ranges::sort(plan.edits);
  keys.emplace_back(entry.key());
  plan.changes.push_back({DataChange::Action::kInsert, &map, std::move(keys), &entry});
  return plan;
}

std::optional<Plan> plan_unglue(const Source& source, const Value& entry) {
  const Token* key = source.tree.key_token(entry);
  const std::size_t colon = entry.key().find(':');
  if (colon == std::string_view::npos || key == nullptr || key->style != Style::kPlain || key->in_flow ||
      !holds_strings(entry.key().substr(0, colon))) {
    return std::nullopt;
  }
  const std::size_t at = key->content + colon + 1;
  std::vector<std::string> keys{std::string(entry.key().substr(0, colon)), std::string(entry.key().substr(colon + 1))};
  return Plan{
      {{at, at, fmt::format("{}{:{}}", source.line_end, "", column_of(source.text, key->begin) + 2)}},
      {{DataChange::Action::kDrop, &entry}, {DataChange::Action::kInsert, entry.parent(), std::move(keys), &entry}},
      entry.parent()};
}

}  // namespace usher::manifest
