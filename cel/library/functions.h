#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "cel/evaluation.h"

namespace usher::cel {

inline constexpr std::size_t kMostArguments = 4;

// No argument is an error or unknown, though a list or map may hold unknown values.
struct Call {
  Evaluation& evaluation;
  std::array<Val, kMostArguments> arguments{};
  std::size_t count = 0;

  Val operator[](std::size_t place) const { return arguments[place]; }
  std::string_view text(std::size_t place) const { return arguments[place].text(); }
  std::span<const Val> items(std::size_t place) const { return evaluation.items(arguments[place]); }
};

// One overload. A method's name starts with a dot, and it takes its receiver first.
struct Function {
  std::string_view name;
  std::array<Kind, kMostArguments> takes;
  Kind gives;
  Val (*run)(const Call&);
  // Without this, a list or map that may have more entries makes the result unknown.
  bool takes_incomplete = false;

  std::size_t arity() const {
    return static_cast<std::size_t>(std::ranges::find(takes, Kind::kMissing) - takes.begin());
  }
  bool accepts(const Call& call) const {
    for (std::size_t i = 0; i < call.count; ++i) {
      if (takes[i] != call[i].kind() && takes[i] != Kind::kAny) return false;
    }
    return true;
  }
};

std::vector<const Function*> functions_named(std::string_view name);
std::vector<std::string_view> function_names();

// One table for each file of this folder.
std::span<const Function> operator_functions();
std::span<const Function> conversion_functions();
std::span<const Function> string_functions();
std::span<const Function> formatting_functions();
std::span<const Function> regex_functions();
std::span<const Function> list_functions();
std::span<const Function> optional_functions();
std::span<const Function> time_functions();
std::span<const Function> quantity_functions();
std::span<const Function> semver_functions();
std::span<const Function> url_functions();
std::span<const Function> network_functions();
std::span<const Function> named_format_functions();

// Whether a conversion gave a value, as isSemver() and the like tell it.
inline Val succeeded(Val result) { return result.is(Kind::kUnknown) ? result : Val::boolean(result.is_value()); }
// string(value)
Val to_text(Val value, Evaluation& evaluation);
// left + right, for two numbers or two durations of one type.
Val add_numbers(Val left, Val right);
// Whether the JSON tree shows this key, be its value known or not.
bool has_key(Val container, Val key);
bool is_ordered(Kind kind);
bool is_url(std::string_view text);
Val sort_by(std::span<const Val> items, std::span<const Val> keys, Evaluation& evaluation);

}  // namespace usher::cel
