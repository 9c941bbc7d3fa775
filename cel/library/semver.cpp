#include "cel/library/semver.h"

#include <string>
#include <utility>

#include "cel/library/functions.h"

namespace usher::cel {
namespace {

bool is_all_digits(std::string_view text) { return text.find_first_not_of("0123456789") == std::string_view::npos; }

// The parts between dots of MAJOR.MINOR.PATCH-PRERELEASE+BUILD.
struct Version {
  explicit Version(std::string_view text) {
    const auto cut_off = [&](char mark) {
      const std::size_t at = text.find(mark);
      const std::string_view whole = std::exchange(text, text.substr(0, at));
      return at == std::string_view::npos ? std::vector<std::string_view>() : split(whole.substr(at + 1), '.');
    };
    build = cut_off('+');
    prerelease = cut_off('-');
    numbers = split(text, '.');
  }

  bool is_valid() const {
    const auto is_word = [](std::string_view part) {
      return !part.empty() && std::ranges::all_of(part, [](char c) { return is_letter_or_digit(c) || c == '-'; });
    };
    const auto is_number = [](std::string_view part) {
      return is_all_digits(part) && parse_integer(part) && (part.size() == 1 || part[0] != '0');
    };
    const auto is_identifier = [&](std::string_view part) {
      return is_all_digits(part) ? is_number(part) : is_word(part);
    };
    return numbers.size() == 3 && std::ranges::all_of(numbers, is_number) &&
           std::ranges::all_of(prerelease, is_identifier) && std::ranges::all_of(build, is_word);
  }

  std::vector<std::string_view> numbers;
  std::vector<std::string_view> prerelease;
  std::vector<std::string_view> build;
};

// Numbers go by their value, and come before words.
bool identifier_comes_before(std::string_view left, std::string_view right) {
  const auto rank = [](std::string_view part) {
    return std::pair(is_all_digits(part) ? part.size() : std::string_view::npos, part);
  };
  return rank(left) < rank(right);
}

bool version_comes_before(const Version& left, const Version& right) {
  if (left.numbers != right.numbers)
    return std::ranges::lexicographical_compare(left.numbers, right.numbers, identifier_comes_before);
  if (left.prerelease.empty() || right.prerelease.empty()) return !left.prerelease.empty();
  return std::ranges::lexicographical_compare(left.prerelease, right.prerelease, identifier_comes_before);
}

// "v1.02" becomes "1.2.0".
std::string normalized(std::string_view text) {
  if (text.starts_with('v')) text.remove_prefix(1);
  std::string result;
  for (int place = 0; place < 3; ++place) {
    while (text.size() > 1 && text[0] == '0' && is_all_digits(text.substr(1, 1))) text.remove_prefix(1);
    const std::size_t dot = place == 2 ? std::string_view::npos : text.find('.');
    const std::string_view part = text.substr(0, dot);
    const bool is_too_short = place < 2 && dot == std::string_view::npos && !is_all_digits(part);
    if (is_too_short) return {};
    result.append(place == 0 ? "" : ".").append(part);
    text = dot == std::string_view::npos ? "0" : text.substr(dot + 1);
  }
  return result;
}

Val semver_of(const Call& call) {
  return make_semver(call[1].is_true() ? call.evaluation.keep(normalized(call.text(0))) : call.text(0));
}

Val is_semver(const Call& call) { return succeeded(semver_of(call)); }

template <std::size_t kPlace>
Val number_of_version(const Call& call) {
  return Val::integer(parse_integer(Version(call.text(0)).numbers[kPlace]).value_or(0));
}

int versions_order(const Call& call) { return compare_semvers(call.text(0), call.text(1)); }

}  // namespace

Val make_semver(std::string_view text) {
  constexpr std::size_t kLongest = 1024;  // Each use takes the text apart again.
  if (text.size() > kLongest) return Val::unknown();
  return Version(text).is_valid() ? Val::textual(Kind::kSemver, text) : Val::error("this is no semantic version");
}

int compare_semvers(std::string_view left, std::string_view right) {
  const Version one(left);
  const Version other(right);
  return static_cast<int>(version_comes_before(other, one)) - static_cast<int>(version_comes_before(one, other));
}

std::span<const Function> semver_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {"semver", {kString}, kSemver, semver_of},
      {"semver", {kString, kBool}, kSemver, semver_of},
      {"isSemver", {kString}, kBool, is_semver},
      {"isSemver", {kString, kBool}, kBool, is_semver},
      {".major", {kSemver}, kInt, number_of_version<0>},
      {".minor", {kSemver}, kInt, number_of_version<1>},
      {".patch", {kSemver}, kInt, number_of_version<2>},
      {".compareTo", {kSemver, kSemver}, kInt, [](const Call& call) { return Val::integer(versions_order(call)); }},
      {".isLessThan",
       {kSemver, kSemver},
       kBool,
       [](const Call& call) { return Val::boolean(versions_order(call) < 0); }},
      {".isGreaterThan",
       {kSemver, kSemver},
       kBool,
       [](const Call& call) { return Val::boolean(versions_order(call) > 0); }},
  };
  return kTable;
}

}  // namespace usher::cel
