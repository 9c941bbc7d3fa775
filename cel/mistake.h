#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace usher::cel {

// A fault in the text of an expression.
class Mistake : public std::runtime_error {
 public:
  Mistake(std::size_t at, const std::string& message) : std::runtime_error(message), offset(at) {}

  std::size_t offset;  // in bytes
};

}  // namespace usher::cel
