#include "schema/schema.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <stdexcept>
#include <unordered_map>

#include "base/names.h"
#include "schema/notation.h"

namespace usher::schema {
namespace {

struct Row {
  std::string_view name;
  std::string_view fields;
};

// clang-format off
constexpr Row kRows[] = {
#include "schema/types.inc"
};
// clang-format on

class SchemaTable {
 public:
  SchemaTable() : objects(std::size(kRows)) {
    by_name.reserve(2 * objects.size());
    for (std::size_t row = 0; row < objects.size(); ++row) {
      objects[row] = {.shape = Shape::kObject, .name = kRows[row].name, .number = numbers++};
      by_name[kRows[row].name] = &objects[row];
    }
    for (std::size_t row = 0; row < objects.size(); ++row) objects[row].set_fields(read_fields(kRows[row].fields));
  }

  std::vector<Type> objects;
  std::unordered_map<std::string_view, const Type*> by_name;
  std::uint32_t numbers = 1;

 private:
  std::vector<Field> read_fields(std::string_view row) {
    std::vector<Field> fields;
    for (const FieldText& field : fields_in(row)) {
      fields.push_back(
          {.name = field.name, .type = read_type(field.type), .required = field.required, .number = numbers++});
    }
    return fields;
  }

  const Type* read_type(std::string_view text) {
    if (const auto known = by_name.find(text); known != by_name.end()) return known->second;
    Type type = outermost_type(text);
    if (type.shape == Shape::kList || type.shape == Shape::kMap) type.element = read_type(text.substr(1));
    return by_name[text] = &others_.emplace_back(std::move(type));
  }

  std::deque<Type> others_;
};

const SchemaTable& schema_table() {
  static const SchemaTable table;
  return table;
}

}  // namespace

void Type::set_fields(std::vector<Field> all) {
  fields = std::move(all);
  slots.assign(fields.empty() ? 0 : std::bit_ceil(4 * fields.size()), 0);
  std::uint32_t position = 0;
  for (Field& one : fields) {
    one.is_free_text = one.type->shape == Shape::kString && one.type->choices.empty();
    required_fields += one.required ? 1 : 0;
    std::size_t slot = quick_hash(one.name);
    while (slots[slot % slots.size()] != 0) ++slot;
    slots[slot % slots.size()] = ++position;
  }
}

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
  static const Type any;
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
