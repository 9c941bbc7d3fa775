#pragma once

#include <string>
#include <string_view>

#include "base/value.h"

namespace usher::document {

struct Scalar {
  // kAbsent for infinity and not-a-number, which JSON cannot hold.
  Type type = Type::kString;
  std::string json;  // a number or a boolean, as JSON spells it
};

// What kubectl makes of a value without quotes: YAML 1.1, less base 60 and dates, with Go's integer prefixes.
Scalar resolve_plain(std::string_view text);

std::string json_number(double number);

}  // namespace usher::document
