#include "base/field_path.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace usher {
namespace {

constexpr std::size_t kUsualSteps = 12;
constexpr std::size_t kUsualPointerSize = 160;

bool needs_escape(char c) { return c == '~' || c == '/'; }

const Value& step_into(const Value& node, const FieldPath::Step& step) {
  if (const auto* key = std::get_if<std::string>(&step)) return node[*key];
  for (const Value& item : node.items()) {
    if (item.index() == std::get<std::size_t>(step)) return item;
  }
  return Value::absent();
}

bool is_field_name(std::string_view key) {
  return !key.empty() && std::ranges::all_of(key, [](char c) { return is_letter_or_digit(c); });
}

}  // namespace

FieldPath FieldPath::of(const Value& node, const Value& root) {
  if (&node != &root && node.built_from() != nullptr) return of(*node.built_from(), root);
  if (&node == &root || node.parent() == nullptr) {
    FieldPath path;
    path.steps_.reserve(kUsualSteps);
    return path;
  }
  FieldPath path = of(*node.parent(), root);
  if (!node.parent()->is_array()) return std::move(path).child(node.key());
  path.steps_.emplace_back(std::size_t{node.index()});
  return path;
}

FieldPath FieldPath::child(std::string_view key) const& { return FieldPath(*this).child(key); }

FieldPath FieldPath::child(std::string_view key) && {
  steps_.emplace_back(std::in_place_type<std::string>, key);
  return std::move(*this);
}

FieldPath FieldPath::item(std::size_t index) const {
  FieldPath path = *this;
  path.steps_.emplace_back(index);
  return path;
}

FieldPath FieldPath::parent() const {
  FieldPath path = *this;
  if (!path.steps_.empty()) path.steps_.pop_back();
  return path;
}

std::string_view FieldPath::last_key() const {
  const auto* key = steps_.empty() ? nullptr : std::get_if<std::string>(&steps_.back());
  return key == nullptr ? std::string_view() : *key;
}

bool FieldPath::starts_with(const FieldPath& other) const {
  return std::ranges::mismatch(other.steps_, steps_).in1 == other.steps_.end();
}

std::string FieldPath::text() const {
  constexpr std::size_t kLongestKey = 320;
  std::string text;
  bool in_string_map = false;
  for (const Step& step : steps_) {
    const auto* key = std::get_if<std::string>(&step);
    if (key == nullptr) {
      text.append("[").append(std::to_string(std::get<std::size_t>(step))) += ']';
    } else if (in_string_map || !is_field_name(*key) || key->size() > kLongestKey) {
      text.append("[").append(printable(shorten(*key, kLongestKey))) += ']';
    } else {
      if (!text.empty()) text += '.';
      text += *key;
    }
    in_string_map = key != nullptr && (*key == "labels" || *key == "annotations" || *key == "nodeSelector");
  }
  return text;
}

std::string FieldPath::pointer() const {
  std::string pointer;
  pointer.reserve(kUsualPointerSize);
  for (const Step& step : steps_) {
    pointer += '/';
    const auto* key = std::get_if<std::string>(&step);
    if (key == nullptr) {
      pointer += std::to_string(std::get<std::size_t>(step));
      continue;
    }
    for (std::string_view rest = *key; !rest.empty();) {
      const auto plain = static_cast<std::size_t>(std::ranges::find_if(rest, needs_escape) - rest.begin());
      pointer += rest.substr(0, plain);
      if (plain == rest.size()) break;
      pointer += rest[plain] == '~' ? "~0" : "~1";
      rest.remove_prefix(plain + 1);
    }
  }
  return pointer;
}

const Value& FieldPath::nearest(const Value& root) const {
  const Value* node = &root;
  for (const Step& step : steps_) {
    const Value& next = step_into(*node, step);
    if (!next.exists()) break;
    node = &next;
  }
  return *node;
}

const Value& FieldPath::find(const Value& root) const {
  const Value* node = &root;
  for (const Step& step : steps_) node = &step_into(*node, step);
  return *node;
}

}  // namespace usher
