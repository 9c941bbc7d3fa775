#include "base/placeholder.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace usher {
namespace {

using Placeholder = std::optional<std::string_view>;

constexpr std::size_t kLongestPlaceholder = 400;
constexpr std::size_t kMostPlaceholders = 1000;
constexpr std::string_view kCapitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

bool is_in_word(char c) { return is_letter_or_digit(c) || c == '_'; }
bool starts_word(std::string_view text) { return !text.empty() && is_in_word(text[0]) && text[0] > '9'; }

std::string_view word_at(std::string_view text, std::size_t at) {
  text = text.substr(std::min(at, text.size()));
  return {text.begin(), std::ranges::find_if_not(text, is_in_word)};
}

bool is_in_capitals(std::string_view word) {
  return starts_word(word) && std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
}

// Each of the following gives the length of a placeholder at the start of `text`, or 0.

std::size_t in_brackets(std::string_view text, Brackets brackets) {
  if (!text.starts_with(brackets.open)) return 0;
  const std::size_t end = text.find(brackets.close, brackets.open.size());
  return end == std::string_view::npos ? 0 : end + brackets.close.size();
}

// Python's {user}, {0}, {config.name} and {index:03d}. To YAML, {a: b} and {a:b} are maps.
std::size_t format_field(std::string_view text) {
  const std::size_t length = in_brackets(text, {"{", "}"});
  if (length == 0) return 0;
  const std::string_view field = trim(text.substr(1, length - 2));
  const std::string_view name = field.substr(0, field.find(':'));
  const std::string_view format = field.substr(name.size());
  const auto is_in_name = [](char c) {
    return is_in_word(c) || std::string_view(".-[]'()!").find(c) != std::string_view::npos;
  };
  const bool is_format = format.empty() || (format.find_first_not_of(":0123456789.<>") == format.size() - 1 &&
                                            format.find_first_of("dfs") != std::string_view::npos);
  return !word_at(name, 0).empty() && std::ranges::all_of(name, is_in_name) && is_format ? length : 0;
}

// printf's %s and %03d, and Python's %(name)s.
std::size_t printf_verb(std::string_view text) {
  if (text[0] != '%') return 0;
  const std::size_t named = in_brackets(text, {"%(", ")"});
  const std::size_t verb = text.find_first_not_of("0123456789.", std::max<std::size_t>(named, 1));
  if (verb == std::string_view::npos || std::string_view("sdifvq").find(text[verb]) == std::string_view::npos) return 0;
  return verb + 1 < text.size() && is_letter_or_digit(text[verb + 1]) ? 0 : verb + 1;
}

// $name, <your bucket>, __INDEX__, @version@, %NAME%, ((name)) and [[ .name ]].
std::size_t marked_name(std::string_view text) {
  if (text[0] == '$') return starts_word(text.substr(1)) ? 1 + word_at(text, 1).size() : 0;
  if (text[0] == '<') return starts_word(trim(text.substr(1))) ? in_brackets(text, {"<", ">"}) : 0;
  if (text[0] == '_') return in_brackets(word_at(text, 0), {"__", "__"}) > 4 ? word_at(text, 0).size() : 0;
  if (text.starts_with("((")) return starts_word(text.substr(2)) ? in_brackets(text, {"((", "))"}) : 0;
  if (text.starts_with("[[ ")) return text.substr(3).starts_with('-') ? 0 : in_brackets(text, {"[[ ", " ]]"});
  for (const std::string_view mark : {"%%", "@@", "%", "@"}) {
    const std::string_view word = word_at(text, mark.size());
    if (text.starts_with(mark) && word.size() > 2 && starts_word(word) &&
        text.substr(mark.size() + word.size()).starts_with(mark))
      return word.size() + (2 * mark.size());
  }
  return 0;
}

std::size_t placeholder_length(std::string_view text, bool follows_name) {
  constexpr auto kBrackets = std::to_array<Brackets>({{"${{", "}}"},
                                                      {"{{", "}}"},
                                                      {"{ {", "} }"},
                                                      {"{%", "%}"},
                                                      {"{#", "#}"},
                                                      {"${", "}"},
                                                      {"$(", ")"},
                                                      {"%{", "}"},
                                                      {"<%", "%>"}});
  for (const Brackets brackets : kBrackets) {
    if (const std::size_t length = in_brackets(text, brackets)) return length;
  }
  // By itself, {} is an empty map.
  if (text.starts_with("{}") && (follows_name || text.substr(2).starts_with('-'))) return 2;
  return std::max({format_field(text), printf_verb(text), marked_name(text)});
}

// Each byte of each file in a folder is looked up here.
constexpr auto kMayOpenPlaceholder = [] {
  std::array<bool, 256> table{};
  for (const unsigned char mark : std::string_view("{$%<_@([")) table[mark] = true;
  return table;
}();

Placeholder find_marked(std::string_view text, Brackets only) {
  // ko writes an image's name in place of the first, and a reader fills in the second.
  if (only.open.empty() && (text.starts_with("ko://") || text == "...")) return text;
  const auto next_opening = [&](std::size_t from) -> std::size_t {
    if (!only.open.empty()) return text.find(only.open[0], from);
    const auto may_open = [](unsigned char byte) { return kMayOpenPlaceholder[byte]; };
    return std::find_if(text.begin() + from, text.end(), may_open) - text.begin();
  };
  for (std::size_t at = 0; (at = next_opening(at)) < text.size(); ++at) {
    std::string_view rest = text.substr(at, kLongestPlaceholder);
    rest = rest.substr(0, rest.find('\n'));
    const bool follows_name = at > 0 && (is_in_word(text[at - 1]) || text[at - 1] == '-' || text[at - 1] == '/');
    const std::size_t length = only.open.empty() ? placeholder_length(rest, follows_name) : in_brackets(rest, only);
    if (length > 0) return text.substr(at, length);
  }
  return std::nullopt;
}

// MODEL_NAME, or a word that asks to be replaced. Real names have capitals too, as in NVIDIA-H100 and A100_80GB.
bool stands_for_a_name(std::string_view word) {
  constexpr std::array kWords{"NAMESPACE", "IMAGE",    "TAG",     "VERSION",   "PROJECT",    "BUCKET", "REGISTRY",
                              "USER",      "YOUR",     "INDEX",   "PORT",      "TODO",       "FIXME",  "FILL",
                              "CHANGE",    "CHANGEME", "REPLACE", "REPLACEME", "PLACEHOLDER"};
  // As clouds' own tools spell these values.
  constexpr std::array kValues{"NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE",
                               "ON_FAILURE",  "IF_NOT_PRESENT",     "ON_DEMAND"};
  const auto is_plain_word = [](std::string_view part) {
    return part.size() > 2 && part.find_first_not_of(kCapitals) == std::string_view::npos;
  };
  if (!is_in_capitals(word) || contains(kValues, word)) return false;
  const std::vector<std::string_view> parts = split(word, '_');
  return parts.size() > 1 ? std::ranges::any_of(parts, is_plain_word)
                          : contains(kWords, word) || word.ends_with("NAME");
}

Placeholder find_capitals(std::string_view text) {
  const auto is_in_name = [](char c) { return is_in_word(c) || c == '-' || c == '.' || c == '/' || c == ':'; };
  if (!std::ranges::all_of(text, is_in_name)) return std::nullopt;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view word = word_at(text, at);
    if (stands_for_a_name(word)) return word;
    at += word.size();
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string_view> find_placeholder(std::string_view text, Brackets only) {
  const Placeholder marked = find_marked(text, only);
  return marked || !only.open.empty() ? marked : find_capitals(text);
}

UnknownText::UnknownText(const Value& object, Brackets only) : only_(only) { collect(object); }

bool UnknownText::takes_capitals(const Value& field) {
  const Value* holder = field.parent();
  if (holder == nullptr) return false;
  if (field.key() == "key") return holder->key().ends_with("KeyRef");
  const Value* list = field.key() == "name" ? holder->parent() : holder;
  return list != nullptr && list->is_array() && (list->key() == "env" || list->key() == "add" || list->key() == "drop");
}

std::optional<std::string_view> UnknownText::find_in(std::string_view text, bool capitals_are_real) const {
  return capitals_are_real ? find_marked(text, only_) : find_placeholder(text, only_);
}

void UnknownText::collect(const Value& value) {
  if (placeholders_.size() >= kMostPlaceholders) return;
  if (const Placeholder found = find_in(value.key(), true)) placeholders_.insert(*found);
  if (const Placeholder found = find_in(value.text(), takes_capitals(value))) placeholders_.insert(*found);
  for (const Value& child : value.is_array() ? value.items() : value.members()) collect(child);
}

bool UnknownText::is_named_in(std::string_view message) const {
  return std::ranges::any_of(placeholders_,
                             [&](std::string_view one) { return message.find(one) != std::string_view::npos; });
}

}  // namespace usher
