#include "document/setting.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include "base/text.h"

namespace usher::document {
namespace {

bool reads_as_number(const std::string& scalar) {
  char* end = nullptr;
  static_cast<void>(std::strtod(scalar.c_str(), &end));
  return *end == '\0' && scalar.find_first_of("0123456789") != std::string::npos;
}

[[noreturn]] void fail_on_type(const Setting& setting, std::string_view wanted, std::string_view advice = {}) {
  std::string found = quote(setting.scalar);
  if (setting.shape == Setting::Shape::kMap) found = "a map";
  if (setting.shape == Setting::Shape::kList) found = "a list";
  setting.fail(fmt::format("{} takes {} here, not {}{}", setting.key.empty() ? "the file" : quote(setting.key), wanted,
                           found, advice));
}

}  // namespace

void Position::fail(std::string_view cause) const {
  throw std::runtime_error(fmt::format("{}:{}:{}: {}", file, line, column, cause));
}

Position position_in(std::string_view text, std::size_t offset, std::string_view file) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  return {file, static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1, before.size() - line_start + 1};
}

std::span<const Setting> Setting::items() const {
  if (given() && shape != Shape::kList) {
    fail_on_type(*this, "a list", shape == Shape::kScalar ? fmt::format("; write [{}]", quote(scalar)) : "");
  }
  for (const Setting& item : children) {
    if (!item.given()) item.fail(fmt::format("an item of {} is empty", quote(key)));
  }
  return children;
}

std::span<const Setting> Setting::entries() const {
  if (given() && shape != Shape::kMap) fail_on_type(*this, "a map");
  return children;
}

const Setting& Setting::operator[](std::string_view name) const {
  static const Setting kAbsent;
  const auto all = entries();
  const auto found = std::ranges::find(all, name, &Setting::key);
  return found == all.end() ? kAbsent : *found;
}

void Setting::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const Setting& entry : entries()) {
    if (contains(keys, entry.key)) continue;
    entry.key_at.fail(fmt::format("unknown key {}{}{}", quote(entry.key), key.empty() ? "" : " in " + quote(key),
                                  suggestion(entry.key, keys)));
  }
}

const Setting& Setting::required(std::string_view name) const {
  const Setting& entry = (*this)[name];
  if (!entry.given()) fail(fmt::format("an item of {} has no \"{}\"", quote(key), name));
  return entry;
}

const std::string& Setting::spelling() const {
  if (given() && shape != Shape::kScalar) fail_on_type(*this, "a string");
  return scalar;
}

const std::string& Setting::text() const {
  if (plain && (reads_as_number(scalar) || contains(std::array{"true", "false"}, lower(scalar)))) {
    fail(fmt::format("{} takes a string, and {} is none without quotes; write {}", quote(key), shorten(scalar, 40),
                     quote(scalar)));
  }
  return spelling();
}

bool Setting::flag() const {
  const std::string word = plain ? lower(scalar) : "";
  if (contains(std::array{"true", "yes", "on"}, word)) return true;
  if (given() && !contains(std::array{"false", "no", "off"}, word))
    fail_on_type(*this, "true or false, without quotes,");
  return false;
}

std::size_t Setting::choice(std::initializer_list<std::string_view> words) const {
  if (!given()) return 0;
  const auto* found = std::ranges::find(words, spelling());
  if (found == words.end()) {
    fail(fmt::format("{} cannot be {}; write {}{}", quote(key), quote(scalar), words.size() > 1 ? "one of: " : "",
                     list_of(words)));
  }
  return static_cast<std::size_t>(found - words.begin());
}

std::string suggestion(std::string_view name, std::span<const std::string_view> candidates) {
  const auto nearest = nearest_names(name, candidates, 1);
  if (!nearest.empty()) return fmt::format("; did you mean {}?", quote(nearest.front()));
  return candidates.empty() ? "" : "; write one of: " + list_of(candidates, 16);
}

}  // namespace usher::document
