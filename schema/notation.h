#pragma once

#include <string_view>
#include <vector>

#include "schema/schema.h"

// An object type is written as one row of text, in the built-in table and in snapshots:
//
//   name!=s ports=[ContainerPort limits={q policy=Always|Never|
//
// Each field is NAME=TYPE, with "!" after the name if it is required. TYPE is "[TYPE" for a list, "{TYPE" for a map,
// "A|B|" for a choice of strings, a scalar's letters (s, i, n, b, is, q), "any", or the name of another row.
namespace usher::schema {

struct FieldText {
  std::string_view name;
  std::string_view type;
  bool required = false;
};

std::vector<FieldText> fields_in(std::string_view row);

// The shape and choices that a TYPE states. The caller fills in a list's or map's element, and an object's fields.
Type outermost_type(std::string_view text);

}  // namespace usher::schema
