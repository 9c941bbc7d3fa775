#include "diagnostic/remedy.h"

#include <algorithm>
#include <utility>

#include "base/json.h"

namespace usher {
namespace {

// A value under edit. Only the maps and lists on the way to an edit are unpacked; the rest stays a pointer.
struct DraftValue {
  std::string_view key;
  const Value* source = &Value::absent();
  Type unpacked_as = Type::kAbsent;
  std::vector<DraftValue> children;

  Type type() const { return unpacked_as == Type::kAbsent ? source->type() : unpacked_as; }

  // Null and absent values become empty. False for a value of another type.
  bool unpack(Type wanted) {
    if (type() > Type::kNull && type() != wanted) return false;
    if (std::exchange(unpacked_as, wanted) == wanted) return true;
    children.reserve(source->size() + 1);
    for (const Value& child : wanted == Type::kObject ? source->members() : source->items()) {
      children.push_back({child.key(), &child});
    }
    return true;
  }

  DraftValue* child(const FieldPath::Step& step) {
    const auto* name = std::get_if<std::string>(&step);
    if (type() != (name != nullptr ? Type::kObject : Type::kArray)) return nullptr;
    unpack(type());
    if (name == nullptr) {
      const std::size_t index = std::get<std::size_t>(step);
      return index < children.size() ? &children[index] : nullptr;
    }
    const auto found = std::ranges::find(children, *name, &DraftValue::key);
    return found == children.end() ? nullptr : &*found;
  }
};

class ObjectEditor {
 public:
  explicit ObjectEditor(const Value& object) : root_{.source = &object} {}

  bool make(const FieldEdit& edit) {
    if (edit.path.steps().empty()) return false;
    switch (edit.action) {
      case FieldEdit::Action::kRemove: return remove(edit.path);
      case FieldEdit::Action::kRename: return move(edit.path, edit.path.parent(), edit.key);
      case FieldEdit::Action::kMove: return move(edit.path, edit.destination, edit.path.last_key());
      case FieldEdit::Action::kAppend: return append(edit.path, edit.json);
      default: return set(edit.path, edit.json);
    }
  }

  EditedObject finish() && {
    write(nullptr, root_);
    return std::move(result_);
  }

 private:
  DraftValue* find(const FieldPath& path) {
    DraftValue* value = &root_;
    for (const FieldPath::Step& step : path.steps()) value = value == nullptr ? nullptr : value->child(step);
    return value;
  }

  // The map or list at `path`, created with the maps above it if it is missing or null.
  DraftValue* container(const FieldPath& path, Type type) {
    DraftValue* value = find(path);
    if (value == nullptr || value->type() <= Type::kNull) {
      if (path.steps().empty() || !set(path, type == Type::kObject ? "{}" : "[]")) return nullptr;
      value = find(path);
    }
    return value->unpack(type) ? value : nullptr;
  }

  const Value* parse(std::string_view json) {
    Document parsed;
    if (json.empty() || try_parse_json(json, parsed)) return nullptr;
    return &new_values_.emplace_back(std::move(parsed)).root();
  }

  bool set(const FieldPath& path, std::string_view json) {
    const Value* value = parse(json);
    if (value == nullptr) return false;
    const bool is_item = std::holds_alternative<std::size_t>(path.steps().back());
    if (DraftValue* old = find(path)) {
      *old = {old->key, value};
    } else if (DraftValue* map = is_item ? nullptr : container(path.parent(), Type::kObject)) {
      map->children.push_back({result_.document.keep(path.last_key()), value});
    } else {
      return false;
    }
    // "add" replaces an entry of a map, but shifts the items of a list.
    const auto action = is_item ? PatchStep::Action::kReplaceJson : PatchStep::Action::kAddJson;
    result_.patch.push_back({action, path.pointer(), std::string(json)});
    return true;
  }

  bool append(const FieldPath& path, std::string_view json) {
    const Value* value = parse(json);
    DraftValue* list = value == nullptr ? nullptr : container(path, Type::kArray);
    if (list == nullptr) return false;
    list->children.push_back({{}, value});
    result_.patch.push_back({PatchStep::Action::kAddJson, path.pointer() + "/-", std::string(json)});
    return true;
  }

  std::optional<DraftValue> take(const FieldPath& path) {
    DraftValue* value = find(path);
    if (value == nullptr) return std::nullopt;
    std::vector<DraftValue>& siblings = find(path.parent())->children;
    DraftValue taken = std::move(*value);
    siblings.erase(siblings.begin() + (value - siblings.data()));
    return taken;
  }

  bool remove(const FieldPath& path) {
    result_.patch.push_back({PatchStep::Action::kRemove, path.pointer()});
    return take(path).has_value();
  }

  bool move(const FieldPath& from, const FieldPath& map_path, std::string_view key) {
    const FieldPath to = map_path.child(key);
    if (find(from) == nullptr || find(to) != nullptr || to.starts_with(from)) return false;
    if (container(map_path, Type::kObject) == nullptr) return false;
    std::optional<DraftValue> moved = take(from);
    DraftValue* map = find(map_path);
    if (!moved || map == nullptr || !map->unpack(Type::kObject)) return false;
    moved->key = result_.document.keep(key);
    map->children.push_back(std::move(*moved));
    result_.patch.push_back({PatchStep::Action::kMove, to.pointer(), from.pointer()});
    return true;
  }

  bool is_new(const Value& value) const {
    const Value* top = &value;
    while (top->parent() != nullptr) top = top->parent();
    return std::ranges::any_of(new_values_, [&](const Document& document) { return &document.root() == top; });
  }

  // The strings of the original are not copied.
  void share(Value* parent, std::string_view key, const Value& source) {
    Value& copy = result_.document.add(parent, key, source.type(), source.text(), source.origin());
    for (const Value& child : source.is_object() ? source.members() : source.items()) share(&copy, child.key(), child);
  }

  void write(Value* parent, const DraftValue& value) {
    if (value.unpacked_as != Type::kAbsent) {
      Value& copy = result_.document.add(parent, result_.document.keep(value.key), value.unpacked_as);
      for (const DraftValue& child : value.children) write(&copy, child);
    } else if (is_new(*value.source)) {
      result_.document.copy(parent, result_.document.keep(value.key), *value.source);
    } else {
      share(parent, value.key, *value.source);
    }
  }

  DraftValue root_;
  std::vector<Document> new_values_;
  EditedObject result_;
};

}  // namespace

std::optional<EditedObject> with_edits(const Value& object, std::span<const FieldEdit> edits) {
  ObjectEditor editor(object);
  for (const FieldEdit& edit : edits) {
    if (!editor.make(edit)) return std::nullopt;
  }
  return std::move(editor).finish();
}

}  // namespace usher
