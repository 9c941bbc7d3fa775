#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"

// The fields of Kubernetes' objects and of the custom kinds that usher knows. scripts/schema writes the table.
namespace usher::schema {

enum class Shape : std::uint8_t {
  kAny,
  kString,
  kInteger,
  kNumber,
  kBoolean,
  kIntOrString,
  kQuantity,
  kList,
  kMap,
  kObject
};

struct Type;

struct Field {
  std::string_view name;
  const Type* type = nullptr;
  bool required = false;
  bool is_free_text = false;  // it takes any string
  std::uint32_t number = 0;   // unique among all fields, for tables that are indexed by it
};

struct Type {
  Shape shape = Shape::kAny;
  std::string_view name;                  // of an object type: Container, JobSet.network, or "batch/v1 Job"
  const Type* element = nullptr;          // of a list, or each value of a map
  std::vector<Field> fields;              // of an object type
  std::vector<std::string_view> choices;  // of a string that has few valid values
  std::uint32_t number = 0;               // unique among the object types, and shared with no field
  std::size_t required_fields = 0;

  const Field* field(std::string_view key) const;
  bool is_scalar() const { return shape > Shape::kAny && shape < Shape::kList; }
  // The API server's own code checks it. Otherwise a CRD defines it, and the installed one may be older or newer.
  bool is_kubernetes() const { return name.find('.') == std::string_view::npos; }

  // Each field's position plus one, at a slot that follows from its name.
  std::vector<std::uint8_t> slots;
};

inline const Field* Type::field(std::string_view key) const {
  if (slots.empty()) return nullptr;
  for (std::size_t slot = quick_hash(key);; ++slot) {
    const std::size_t position = slots[slot & (slots.size() - 1)];
    if (position == 0) return nullptr;
    if (same_text(fields[position - 1].name, key)) return &fields[position - 1];
  }
}

// The field that an unknown key is probably a typo for, or null.
const Field* nearest_field(std::string_view key, const Type& type);

const Type& any_type();
// Throws std::out_of_range if the table has no such type.
const Type& type_named(std::string_view name);
// Null for a kind, or a version of it, that the table lacks.
const Type* type_of(std::string_view api_version, std::string_view kind);
// Those that the table has for a kind of this group.
std::vector<std::string_view> api_versions_of(std::string_view group, std::string_view kind);

std::span<const Type> object_types();
// One more than the largest number of any field or type.
std::size_t number_count();
// The first field of this name, in Kubernetes' own types before a CRD's. Null if nothing has such a field.
const Field* usual_field(std::string_view key);

}  // namespace usher::schema
