#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace usher::validators {

// The JSON in an annotation's value.
struct EmbeddedJson {
  Document document;
  std::string fault;  // why it is not JSON
};

// Text that is sound but past usher's own limits gives an absent root and no fault.
EmbeddedJson read_embedded_json(std::string_view text);

// Go's decoder, which most readers of these annotations use, takes a field's name in any case.
const Value& go_field(const Value& object, std::string_view name);

}  // namespace usher::validators
