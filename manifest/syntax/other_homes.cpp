#include "manifest/syntax/other_homes.h"

#include <algorithm>

#include "manifest/syntax/usual_keys.h"
#include "schema/mismatch.h"

namespace usher::manifest {
namespace {

template <class Test>
const Value* find_entry(const Tree& tree, const Value& value, const Test& has_key) {
  if (const Token* key = tree.key_token(value); key != nullptr && has_key(*key)) return &value;
  for (const Value& child : value.is_array() ? value.items() : value.members()) {
    if (const Value* found = find_entry(tree, child, has_key)) return found;
  }
  return nullptr;
}

// Where the schema does not reach, this is the type under the map's key that has most of its fields.
const schema::Type& likely_type(const Value& map) {
  if (const schema::Type* whole = schema::type_of(map["apiVersion"].string(), map["kind"].string())) return *whole;
  if (map.parent() == nullptr) return schema::any_type();
  const Value& entry = map.parent()->is_array() ? *map.parent() : map;
  const schema::Field* field = entry.parent() == nullptr ? nullptr : likely_type(*entry.parent()).field(entry.key());
  if (field != nullptr && field->type->shape != schema::Shape::kAny)
    return field->type->shape == schema::Shape::kList ? *field->type->element : *field->type;
  const auto fields_known = [&](const schema::Type* type) {
    return std::ranges::count_if(map.members(), [&](const Value& one) { return type->field(one.key()) != nullptr; });
  };
  const auto& types = types_under(entry.key());
  return types.empty() ? schema::any_type() : **std::ranges::max_element(types, {}, fields_known);
}

// The map that holds the entry once the edits are made. They keep the keys in their order.
std::optional<FieldPath> destination_of(const Source& source, const Value& entry, const Edits& edits) {
  const auto namesakes = [&](const Tree& tree) {
    std::vector<const Token*> tokens;
    for (const Token& token : tree.tape.tokens) {
      if (token.text == entry.key()) tokens.push_back(&token);
    }
    return tokens;
  };
  const std::string text = edited(source.text, edits);
  Tree tree;
  tree.read({text});
  const std::vector<const Token*> before = namesakes(source.tree);
  const std::vector<const Token*> after = namesakes(tree);
  const auto position =
      static_cast<std::size_t>(std::ranges::find(before, source.tree.key_token(entry)) - before.begin());
  if (position >= after.size()) return std::nullopt;
  const Value* moved = find_entry(tree, tree.root(), [&](const Token& key) { return &key == after[position]; });
  return moved == nullptr ? std::nullopt : std::optional(FieldPath::of(*moved->parent(), tree.root()));
}

}  // namespace

bool is_field_one_level_up(const Value& entry) {
  const Value* map = entry.parent();
  if (map == nullptr || map->parent() == nullptr || (*map->parent())[entry.key()].exists()) return false;
  const schema::Type& outer = likely_type(*map->parent());
  const schema::Field* own = outer.field(map->key());
  const schema::Field* field = outer.field(entry.key());
  return own != nullptr && own->type->shape == schema::Shape::kMap && field != nullptr &&
         has_shape(entry, *field->type);
}

std::optional<FieldPath> other_home(const Source& source, std::size_t offset, const Edits& edits) {
  const Value& root = source.tree.root();
  const Value* entry = find_entry(source.tree, root, [&](const Token& key) { return key.content == offset; });
  if (entry == nullptr) return std::nullopt;
  const Value& holder = *entry->parent();
  const schema::Type& type = likely_type(holder);
  if (type.shape != schema::Shape::kObject || type.field(entry->key()) != nullptr) return std::nullopt;
  std::optional<FieldPath> destination = destination_of(source, *entry, edits);

  // The edits may move the whole holder, as from the pod's securityContext to a container's. Its other fields may be
  // meant to stay, and another container may be meant.
  const FieldPath own = FieldPath::of(holder, root);
  if (destination && !holder.key().empty() && destination->last_key() == holder.key() && *destination != own) {
    const auto would_move = [&](const Value& other) {
      return type.field(other.key()) != nullptr && destination_of(source, other, edits) == destination;
    };
    const Value& list = destination->parent().parent().find(root);
    if (std::ranges::any_of(holder.members(), would_move) || (list.is_array() && list.size() > 1)) return destination;
  }

  // They may take along a field that is right where it is, such as the restartPolicy of a container or its pod.
  if (destination && *destination != own && destination->find(root).is_object()) {
    const schema::Type& other_type = likely_type(destination->find(root));
    const auto is_taken_along = [&](const Value& other) {
      return type.field(other.key()) != nullptr && other_type.field(other.key()) != nullptr &&
             destination_of(source, other, edits) == destination;
    };
    if (std::ranges::any_of(holder.members(), is_taken_along)) return destination;
  }

  // One slip has to explain all of the holder's unknown fields.
  const auto takes_them = [&](const Value& map, const schema::Type& map_type) {
    return std::ranges::all_of(holder.members(), [&](const Value& stray) {
      const schema::Field* field = map_type.field(stray.key());
      return type.field(stray.key()) != nullptr ||
             (field != nullptr && !map[stray.key()].exists() && (!stray.is_set() || has_shape(stray, *field->type)));
    });
  };
  std::vector<FieldPath> homes;
  const Value* outer =
      holder.parent() != nullptr && holder.parent()->is_array() ? holder.parent()->parent() : holder.parent();
  if (outer != nullptr && takes_them(*outer, likely_type(*outer))) homes.push_back(FieldPath::of(*outer, root));
  // A map that is not there yet is a rival only for an edit that makes one too.
  const bool makes_map = !destination || !destination->find(root).exists();
  for (const schema::Field& field : type.fields) {
    const Value& inner = holder[field.name];
    if ((inner.exists() || makes_map) && takes_them(inner, *field.type)) homes.push_back(own.child(field.name));
    for (const Value& item : field.type->shape == schema::Shape::kList ? inner.items() : Value::Range()) {
      if (takes_them(item, *field.type->element)) homes.push_back(own.child(field.name).item(item.index()));
    }
  }
  std::erase(homes, destination);
  return homes.empty() ? std::nullopt : std::optional(homes.front());
}

}  // namespace usher::manifest
