#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace usher::document {

struct Position {
  std::string_view file;
  std::size_t line = 1;
  std::size_t column = 1;

  // Throws std::runtime_error with "file:line:column: cause".
  [[noreturn]] void fail(std::string_view cause) const;
};

Position position_in(std::string_view text, std::size_t offset, std::string_view file);

// A value of a configuration file. The accessors take null for "not given", and fail on any other wrong type.
struct Setting {
  enum class Shape { kNull, kScalar, kList, kMap };

  Shape shape = Shape::kNull;
  bool plain = false;  // a scalar without quotes or a tag
  std::string scalar;
  std::string key;  // a list's items have that of the list
  std::vector<Setting> children;
  Position at;
  Position key_at;

  bool given() const { return shape != Shape::kNull; }
  [[noreturn]] void fail(std::string_view cause) const { at.fail(cause); }

  std::span<const Setting> items() const;
  std::span<const Setting> entries() const;
  const Setting& operator[](std::string_view name) const;
  // Fails on an entry with another key, and on a missing entry.
  void allow_only(std::initializer_list<std::string_view> keys) const;
  const Setting& required(std::string_view name) const;

  // Any scalar, as it is written.
  const std::string& spelling() const;
  // Not a number or a boolean.
  const std::string& text() const;
  bool flag() const;
  // The position of the value among `words`; 0 if it is not given.
  std::size_t choice(std::initializer_list<std::string_view> words) const;
};

// `; did you mean "x"?`, or else the candidates.
std::string suggestion(std::string_view name, std::span<const std::string_view> candidates);

// The one document of `text`, with aliases and merge keys expanded. The result points into `file`.
Setting read_settings(std::string_view text, std::string_view file);

}  // namespace usher::document
