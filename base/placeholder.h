#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "base/value.h"

// Unknown text: what a program or a person will fill in before the object is applied.
namespace usher {

// What stands before and after a placeholder's name.
struct Brackets {
  std::string_view open;
  std::string_view close;
};

// The first placeholder in the text, as a part of it: {{ x }}, ${X}, {x}, %s, <x>, __X__ and the like. If the text is
// one name, a word in capitals such as MODEL_NAME counts too. With `only`, nothing counts but those brackets.
std::optional<std::string_view> find_placeholder(std::string_view text, Brackets only = {});

// The placeholders of one object.
class UnknownText {
 public:
  explicit UnknownText(const Value& object, Brackets only = {});

  bool is_value(const Value& field) const { return find_in(field.text(), takes_capitals(field)).has_value(); }
  bool is_key(const Value& field) const { return find_in(field.key(), true).has_value(); }
  // Whether a message repeats one of the object's placeholders.
  bool is_named_in(std::string_view message) const;

 private:
  // An environment variable's name is in capitals as it stands.
  static bool takes_capitals(const Value& field);
  std::optional<std::string_view> find_in(std::string_view text, bool capitals_are_real) const;
  void collect(const Value& value);

  Brackets only_;
  std::set<std::string_view> placeholders_;
};

}  // namespace usher
