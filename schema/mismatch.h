#pragma once

#include <vector>

#include "base/value.h"
#include "schema/schema.h"

namespace usher::schema {

// A place where an object departs from the schema.
struct Mismatch {
  enum class Kind {
    kUnknownField,
    kWrongType,
    kUnknownChoice,
    kMissingField,  // `value` is the map that lacks `field`, or has it empty
    kNullEntry,     // in a map such as `labels` or `limits`
  };

  Kind kind = Kind::kUnknownField;
  const Value* value = nullptr;
  const Type* holder = nullptr;    // the nearest object type around the value, or that of the map itself
  const Type* outer = nullptr;     // the one around that; null at the top
  const Field* field = nullptr;    // of `holder`; null for kUnknownField
  const Type* expected = nullptr;  // of the value
  Source source = Source::kBuiltIn;
};

// A CRD takes a quantity as an integer or a string. The API server's own decoder also takes a bare decimal.
enum class Decoder { kKubernetes, kCrd };

// The circumstances of a comparison.
struct Terms {
  Decoder decoder = Decoder::kKubernetes;
  // The API server has held the value against its own schema. Where that is not open, it has no wrong type and no
  // unknown field.
  bool is_accepted = false;
  // No schema of the cluster reaches this value.
  bool is_open = false;
  // A controller completes the value, so only wrong types and unknown fields count, and it gives no matches.
  bool is_partial = false;
};

// A value that the schema knows: a field, or a map of an object type. A field that holds such a map is both.
struct Match {
  const Value* value = nullptr;
  std::uint32_t number = 0;  // of the field or the type
  std::uint32_t end = 0;     // for a type, the position of the first match that is not inside the map
};

// Objects as the schema sees them, in the order of their text.
struct Comparison {
  std::vector<Match> matches;
  std::vector<Mismatch> mismatches;  // up to a few hundred

  // It does not look into a value of the wrong type.
  void add(const Value& value, const Type& type, Terms terms);
};

// Whether a value that is set has the shape, whatever is inside it.
bool has_shape(const Value& value, const Type& type, Decoder decoder = Decoder::kKubernetes);

// Whether the API server does refuse an object without this field. Its schema also requires some that it can do
// without.
bool is_enforced(const Type& holder, const Field& field);

}  // namespace usher::schema
