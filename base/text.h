#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace usher {

// Tells most of a map's few keys apart without reading them whole. For a literal, the compiler works it out.
[[gnu::always_inline]] inline std::size_t quick_hash(std::string_view key) {
  const auto code = [](char c) { return static_cast<std::size_t>(static_cast<unsigned char>(c)); };
  return key.empty() ? 0 : (key.size() * 9) + (code(key.front()) * 5) + code(key.back());
}

struct NameHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view name) const { return std::hash<std::string_view>{}(name); }
};

// Looked up by string_view without a copy.
template <class T>
using ByName = std::unordered_map<std::string, T, NameHash, std::equal_to<>>;

template <class T>
const T* find(const ByName<T>& map, std::string_view name) {
  // Most maps hold a few resources, label keys or values, and comparing those costs less than hashing the name.
  constexpr std::size_t kFew = 8;
  const auto is_it = [name](const auto& entry) { return entry.first == name; };
  const auto found = map.size() <= kFew ? std::find_if(map.begin(), map.end(), is_it) : map.find(name);
  return found == map.end() ? nullptr : &found->second;
}

template <class Names>
bool contains(const Names& names, std::string_view name) {
  return std::any_of(std::begin(names), std::end(names), [name](std::string_view one) { return one == name; });
}

// ASCII only, whatever the locale.
constexpr bool is_letter_or_digit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

template <class Names>
std::vector<std::string_view> views_of(const Names& names) {
  return {std::begin(names), std::end(names)};
}

// `text` with each control character spelt out (\n, \x1b), safe for a terminal and for one line.
std::string printable(std::string_view text);
// At most `limit` bytes, cut between characters, with "..." where something is left out.
std::string shorten(std::string_view text, std::size_t limit);
// A user's text for a message: printable, shortened, in double quotes.
std::string quote(std::string_view text);
// "a, b, c and 12 more", each name printable.
std::string list_of(std::span<const std::string_view> names, std::size_t most = 8);
// "1 pod", "2 pods".
std::string count_of(std::int64_t count, std::string_view noun);

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
// Keeps empty parts.
std::vector<std::string_view> split(std::string_view text, char separator);
// Decimal with an optional sign, as Go's strconv.ParseInt reads it.
std::optional<std::int64_t> parse_integer(std::string_view text);
// `*` in the pattern matches any text.
bool glob_matches(std::string_view pattern, std::string_view text);

// Insertions, deletions, replacements and swaps of neighbours; `limit + 1` if more than `limit` are needed.
// Meant for limits up to 4: the cost grows exponentially with the limit, and linearly with the texts.
std::size_t edit_distance(std::string_view left, std::string_view right, std::size_t limit);
// The candidates that `name` is probably a typo for, nearest first.
std::vector<std::string_view> nearest_names(std::string_view name, std::span<const std::string_view> candidates,
                                            std::size_t most = 3);

}  // namespace usher
