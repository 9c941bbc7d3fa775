#include "schema/schema.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <stdexcept>
#include <unordered_map>

#include "base/names.h"

namespace usher::schema {
namespace {

// Each field is NAME=TYPE, with "!" after the name if it is required. TYPE is one of kScalarTypes, the name of another
// row, "[TYPE" for a list, "{TYPE" for a map, or "A|B|" for a choice of strings.
struct Row {
  std::string_view name;
  std::string_view fields;
};

// clang-format off
constexpr Row kRows[] = {
#include "schema/types.inc"
};
// clang-format on

constexpr std::pair<std::string_view, Shape> kScalarTypes[] = {
    {"any", Shape::kAny},   {"s", Shape::kString},       {"i", Shape::kInteger}, {"n", Shape::kNumber},
    {"b", Shape::kBoolean}, {"is", Shape::kIntOrString}, {"q", Shape::kQuantity}};

class SchemaTable {
 public:
  SchemaTable() : objects(std::size(kRows)) {
    by_name.reserve(2 * objects.size());
    for (const auto& [name, shape] : kScalarTypes) by_name[name] = &others_.emplace_back(Type{shape});
    for (; numbers < objects.size(); ++numbers) {
      objects[numbers] = {.shape = Shape::kObject, .name = kRows[numbers].name, .number = numbers};
      by_name[kRows[numbers].name] = &objects[numbers];
    }
    for (Type& type : objects) read_fields(kRows[type.number].fields, type);
  }

  std::vector<Type> objects;
  std::unordered_map<std::string_view, const Type*> by_name;
  std::uint32_t numbers = 0;

 private:
  void read_fields(std::string_view text, Type& type) {
    const std::vector<std::string_view> words = split(text, ' ');
    type.fields.reserve(words.size());
    type.slots.resize(std::bit_ceil(6 * words.size()));
    for (const std::string_view word : words) {
      const std::size_t mark = word.find('=');
      const bool required = word[mark - 1] == '!';
      type.required_fields += required ? 1 : 0;
      const std::string_view holds = word.substr(mark + 1);
      type.fields.push_back(
          {word.substr(0, mark - (required ? 1 : 0)), read_type(holds), required, holds == "s", numbers++});
      std::size_t slot = quick_hash(type.fields.back().name);
      while (type.slots[slot % type.slots.size()] != 0) ++slot;
      type.slots[slot % type.slots.size()] = static_cast<std::uint8_t>(type.fields.size());
    }
  }

  const Type* read_type(std::string_view text) {
    if (const auto known = by_name.find(text); known != by_name.end()) return known->second;
    Type type{Shape::kString};
    if (text.starts_with('[') || text.starts_with('{')) {
      type = {.shape = text[0] == '[' ? Shape::kList : Shape::kMap, .element = read_type(text.substr(1))};
    } else {
      type.choices = split(text.substr(0, text.size() - 1), '|');
    }
    return by_name[text] = &others_.emplace_back(std::move(type));
  }

  std::deque<Type> others_;
};

const SchemaTable& schema_table() {
  static const SchemaTable table;
  return table;
}

}  // namespace

const Field* nearest_field(std::string_view key, const Type& type) {
  std::string plain = lower(key);
  std::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
  const Field* nearest = nullptr;
  std::size_t fewest_edits = plain.size() < 6 ? 2 : 3;
  for (const Field& field : type.fields) {
    const std::size_t edits = edit_distance(plain, lower(field.name), 2);
    if (edits >= fewest_edits) continue;
    nearest = &field;
    fewest_edits = edits;
  }
  return nearest;
}

const Type& any_type() {
  static const Type& any = type_named("any");
  return any;
}

const Type& type_named(std::string_view name) { return *schema_table().by_name.at(name); }

const Type* type_of(std::string_view api_version, std::string_view kind) {
  const auto found = schema_table().by_name.find(std::string(api_version).append(1, ' ').append(kind));
  return found == schema_table().by_name.end() ? nullptr : found->second;
}

std::vector<std::string_view> api_versions_of(std::string_view group, std::string_view kind) {
  std::vector<std::string_view> versions;
  for (const Row& row : kRows) {
    const std::string_view version = row.name.substr(0, row.name.find(' '));
    if (version != row.name && group_of(version) == group && row.name.substr(version.size() + 1) == kind) {
      versions.push_back(version);
    }
  }
  return versions;
}

std::span<const Type> object_types() { return schema_table().objects; }

std::size_t number_count() { return schema_table().numbers; }

const Field* usual_field(std::string_view key) {
  static const auto fields = [] {
    std::unordered_map<std::string_view, const Field*> first;
    const auto add = [&](const Type& type) {
      for (const Field& field : type.fields) first.emplace(field.name, &field);
    };
    for (const std::string_view name : {"ObjectMeta", "Container", "PodSpec"}) add(type_named(name));
    for (const bool kubernetes : {true, false}) {
      for (const Type& type : object_types()) {
        if (type.is_kubernetes() == kubernetes) add(type);
      }
    }
    return first;
  }();
  const auto found = fields.find(key);
  return found == fields.end() ? nullptr : found->second;
}

}  // namespace usher::schema
