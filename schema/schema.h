#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"

// The types of objects and their fields. The functions here answer from the built-in table, which scripts/schema
// writes. schema/definition.h makes the same types of a cluster's CRD.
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

// Who vouches for a type or a field.
enum class Source : std::uint8_t {
  kBuiltIn,  // usher's table; the installed CRD may be older or newer
  kCluster,  // the installed CRD
  kOpen,     // usher's table, for a part in which the installed CRD takes anything
};

struct Type;

struct Field {
  std::string_view name;
  const Type* type = nullptr;
  bool required = false;
  bool is_free_text = false;  // it takes any string
  Source source = Source::kBuiltIn;
  std::uint32_t number = 0;
};

struct Type {
  Shape shape = Shape::kAny;
  std::string_view name;                  // of an object type: Container, JobSet.network, or "batch/v1 Job"
  const Type* element = nullptr;          // of a list, or each value of a map
  std::vector<Field> fields;              // of an object type
  std::vector<std::string_view> choices;  // of a string that has few valid values
  // Each built-in object type and field has its own, for tables that are indexed by it. A CRD's copy of one has the
  // same number, and all else has 0.
  std::uint32_t number = 0;
  std::size_t required_fields = 0;
  Source source = Source::kBuiltIn;
  bool takes_any_field = false;  // the CRD is open here, and usher knows no better

  void set_fields(std::vector<Field> all);
  const Field* field(std::string_view key) const;
  bool is_scalar() const { return shape > Shape::kAny && shape < Shape::kList; }
  // The API server's own code checks it. Otherwise a CRD defines it, and the installed one may be older or newer.
  bool is_kubernetes() const { return name.find('.') == std::string_view::npos; }

  // Each field's position plus one, at a slot that follows from its name.
  std::vector<std::uint32_t> slots;
};

inline const Field* Type::field(std::string_view key) const {
  if (slots.empty()) return nullptr;
  for (std::size_t slot = quick_hash(key);; ++slot) {
    const std::size_t position = slots[slot & (slots.size() - 1)];
    if (position == 0) return nullptr;
    if (fields[position - 1].name == key) return &fields[position - 1];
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
