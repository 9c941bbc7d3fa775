#include "manifest/repair/remedy_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "document/layout.h"
#include "manifest/identity.h"
#include "manifest/placeholders.h"
#include "manifest/repair/entry_editor.h"

namespace usher::manifest {
namespace {

bool has_children(const Value& value) { return (value.is_object() || value.is_array()) && value.size() > 0; }

// Writes one change of an object's data into its document's text.
class FieldWriter {
 public:
  FieldWriter(const Source& source, const Value& object) : source_(source), object_(object) {}

  std::optional<Edits> edits_for(const FieldEdit& edit) const {
    const Value& field = edit.path.find(object_);
    const auto planned = [](const std::optional<Plan>& plan) {
      return plan ? std::optional(plan->edits) : std::nullopt;
    };
    if (edit.action == FieldEdit::Action::kSet) return set(edit.path, edit.json);
    if (edit.action == FieldEdit::Action::kAppend) return append(edit.path, edit.json);
    if (!field.exists()) return std::nullopt;
    switch (edit.action) {
      case FieldEdit::Action::kRemove: return remove(edit.path, field);
      case FieldEdit::Action::kRename: return planned(plan_rename(source_, field, edit.key));
      case FieldEdit::Action::kMove: return planned(plan_move(source_, field, object_, edit.destination));
      default: return set(edit.path, edit.json);
    }
  }

 private:
  const Token& token(const Value& node) const { return source_.tree.token(node); }
  bool is_json() const { return source_.tree.tape.json; }

  // Its first line starts where the text is put, and the others at `column`.
  std::string written(const Value& value, bool in_flow, std::size_t column) const {
    if (value.is_string()) return spelt(value.text(), is_json());
    if (in_flow || !has_children(value)) return to_json(value);
    std::string text;
    for (const Value& child : value.is_object() ? value.members() : value.items()) {
      if (!text.empty()) text += fmt::format("{}{:{}}", source_.line_end, "", column);
      text += value.is_object() ? entry(child.key(), child, false, column) : "- " + written(child, false, column + 2);
    }
    return text;
  }

  std::string entry(std::string_view key, const Value& value, bool in_flow, std::size_t column) const {
    const std::string gap =
        in_flow || !has_children(value) ? " " : fmt::format("{}{:{}}", source_.line_end, "", column + 2);
    return fmt::format("{}:{}{}", spelt(key, is_json()), gap, written(value, in_flow, column + 2));
  }

  std::optional<Edits> set(const FieldPath& path, std::string_view json) const {
    Document parsed;
    if (try_parse_json(json, parsed)) return std::nullopt;
    const Value& value = parsed.root();
    const Value& near = path.nearest(object_);
    const Token& old = token(near);
    if (!path.find(object_).exists()) return add(near, path, value);
    const Token* key = source_.tree.key_token(near);
    if (key == nullptr || (near.is_set() && old.style <= Style::kQuoted && !has_children(value))) {
      const std::string text = value.is_string() && old.style == Style::kQuoted
                                   ? in_quotes(value.text(), is_json())
                                   : written(value, old.in_flow, column_of(source_.text, old.content));
      return Edits{{old.content, old.end, text}};
    }
    return Edits{{key->begin, std::max(old.end, key->end + 1),
                  entry(near.key(), value, old.in_flow, column_of(source_.text, key->begin))}};
  }

  std::optional<Edits> add(const Value& map, const FieldPath& path, const Value& value) const {
    std::vector<std::string> keys;
    for (const FieldPath::Step& step : std::span(path.steps()).subspan(FieldPath::of(map, object_).steps().size())) {
      if (!std::holds_alternative<std::string>(step)) return std::nullopt;
      keys.push_back(std::get<std::string>(step));
    }
    if (map.is_set() && !map.is_object()) return std::nullopt;
    const EntryEditor editor(source_);
    const std::string last = entry(keys.back(), value, !editor.keeps_comments(map.origin()), 0);
    keys.pop_back();
    return editor.insertion(map.origin(), keys, last, 0);
  }

  std::optional<Edits> append(const FieldPath& path, std::string_view json) const {
    const Value& list = path.find(object_);
    if (!list.is_array() || list.size() == 0) return set(path, fmt::format("[{}]", json));
    Document parsed;
    if (try_parse_json(json, parsed)) return std::nullopt;
    const Token& last = token(*std::next(list.items().begin(), static_cast<std::ptrdiff_t>(list.size()) - 1));
    if (last.in_flow) return Edits{{last.end, last.end, ", " + written(parsed.root(), true, 0)}};
    const std::size_t column = column_of(source_.text, dash_of(last));
    const std::size_t at = next_line(source_.text, last.end);
    return Edits{
        {at, at, fmt::format("{:{}}- {}{}", "", column, written(parsed.root(), false, column + 2), source_.line_end)}};
  }

  std::optional<Edits> remove(const FieldPath& path, const Value& field) const {
    const Value& parent = *field.parent();
    if (parent.size() == 1) return set(path.parent(), parent.is_array() ? "[]" : "{}");
    if (parent.is_object()) {
      const std::optional<Edit> edit = EntryEditor(source_).removal(parent.origin(), field.origin(), true);
      return edit ? std::optional(Edits{*edit}) : std::nullopt;
    }
    const Token& item = token(field);
    if (!item.in_flow) return Edits{{line_begin(source_.text, dash_of(item)), next_line(source_.text, item.end), ""}};
    if (field.index() == 0) return Edits{{item.begin, token(path.parent().item(1).find(object_)).begin, ""}};
    return Edits{{token(path.parent().item(field.index() - 1).find(object_)).end, item.end, ""}};
  }

  std::size_t dash_of(const Token& item) const {
    const std::size_t dash = source_.text.substr(0, item.begin).rfind('-');
    return dash == std::string_view::npos ? 0 : dash;
  }

  const Source& source_;
  const Value& object_;
};

// The document with the remedy made. `index` says which of a List's objects it is for.
std::optional<std::string> with_remedy(Piece piece, std::size_t index, const Remedy& remedy, const Value& expected) {
  std::string text(piece.text);
  const std::string_view line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const bool has_last_end = text.ends_with('\n');
  if (!has_last_end) text += line_end;
  Tree tree;
  const auto read_object = [&]() -> const Value& {
    tree.read({text, piece.may_be_json});
    const std::vector<const Value*> objects = objects_of(tree.root());
    return index < objects.size() ? *objects[index] : Value::absent();
  };
  for (const FieldEdit& edit : remedy.edits) {
    const Value& object = read_object();
    const Source source{text, line_end, tree};
    std::optional<Edits> edits = object.exists() ? FieldWriter(source, object).edits_for(edit) : std::nullopt;
    if (!edits) return std::nullopt;
    std::ranges::sort(*edits);
    text = edited(text, *edits);
  }
  if (!same_data(read_object(), expected)) return std::nullopt;
  if (!has_last_end && text.ends_with(line_end)) text.resize(text.size() - line_end.size());
  return text;
}

// Whole lines, so that no character is cut in two.
Edit difference(std::string_view before, std::string_view after) {
  const std::size_t begin =
      line_begin(before, static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin()));
  std::size_t end = begin;
  while (!after.substr(begin).ends_with(before.substr(end))) end = next_line(before, end);
  return {begin, end, std::string(after.substr(begin, after.size() - begin - (before.size() - end)))};
}

}  // namespace

std::optional<Edit> edit_for_remedy(std::string_view text, const PlacedFinding& placed, const Remedy& remedy) {
  if (remedy.edits.empty()) return std::nullopt;
  const MaskedTemplate masked(text);
  for (const Piece& piece : split_documents(masked.text())) {
    const auto start = static_cast<std::size_t>(piece.text.data() - masked.text().data());
    if (placed.begin >= start + piece.text.size()) continue;
    Tree tree;
    tree.read(piece);
    const std::vector<const Value*> objects = objects_of(tree.root());
    const auto object = std::ranges::find_if(objects, [&](const Value* one) {
      std::string identity = object_identity(*one);
      masked.unmask(identity);
      return identity == placed.object;
    });
    const std::optional<EditedObject> expected =
        object == objects.end() ? std::nullopt : with_edits(**object, remedy.edits);
    if (!expected) break;
    const auto after =
        with_remedy(piece, static_cast<std::size_t>(object - objects.begin()), remedy, expected->document.root());
    if (!after) break;
    Edit edit = difference(piece.text, *after);
    masked.unmask(edit.text);
    return Edit{start + edit.begin, start + edit.end, std::move(edit.text)};
  }
  return std::nullopt;
}

}  // namespace usher::manifest
