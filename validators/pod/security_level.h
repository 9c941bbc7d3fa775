#pragma once

#include <optional>

#include "validators/subject.h"

namespace usher::validators {

// The Pod Security level that a namespace enforces.
struct SecurityLevel {
  bool is_restricted = false;  // else baseline
  std::int64_t minor_version = 0;

  std::string_view name() const { return is_restricted ? "restricted" : "baseline"; }
};

// Nothing if the namespace is unknown, or forbids nothing.
std::optional<SecurityLevel> enforced_level(const Subject& subject);

}  // namespace usher::validators
