#include <string>

#include "cel/interpreter.h"
#include "cel/library/functions.h"
#include "cel/unicode.h"

namespace usher::cel {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

Val count_of_characters(std::string_view text) {
  return Val::integer(static_cast<std::int64_t>(count_characters(text)));
}

Val out_of_range(const Call& call, std::size_t place) {
  return call.evaluation.error("index out of range: " + std::to_string(call[place].as_int()));
}

bool is_within_text(const Call& call, std::size_t place) {
  return call[place].as_uint() <= count_characters(call.text(0));
}

// A search may compare the whole of the second argument at each place of the first.
bool can_afford_search(const Call& call) { return call.evaluation.spend(call[0].size() * call[1].size() / 256); }

Val has_part(const Call& call) {
  return can_afford_search(call) ? Val::boolean(call.text(0).find(call.text(1)) != kNowhere) : Val::unknown();
}

Val character_at(const Call& call) {
  if (!is_within_text(call, 1)) return out_of_range(call, 1);
  const std::string_view rest = call.text(0).substr(offset_of_character(call.text(0), call[1].as_uint()));
  return Val::string(rest.substr(0, offset_of_character(rest, 1)));
}

template <bool kLast>
Val index_of_part(const Call& call) {
  const std::string_view text = call.text(0);
  std::size_t from = kLast ? kNowhere : 0;
  if (call.count == 3) {
    if (call.text(1).empty()) return call[2];
    if (call[2].as_int() < 0) return out_of_range(call, 2);
    from = offset_of_character(text, call[2].as_uint());
    if (from == text.size()) return Val::integer(-1);
  }
  if (!can_afford_search(call)) return Val::unknown();
  const std::size_t found = kLast ? text.rfind(call.text(1), from) : text.find(call.text(1), from);
  return found == kNowhere ? Val::integer(-1) : count_of_characters(text.substr(0, found));
}

Val substring(const Call& call) {
  if (!is_within_text(call, 1)) return out_of_range(call, 1);
  if (call.count == 3 && (!is_within_text(call, 2) || call[2].as_int() < call[1].as_int()))
    return out_of_range(call, 2);
  const std::string_view text = call.text(0);
  const std::size_t end = call.count == 3 ? offset_of_character(text, call[2].as_uint()) : text.size();
  return Val::string(text.substr(0, end).substr(offset_of_character(text, call[1].as_uint())));
}

template <char kFrom, char kTo>
Val change_case(const Call& call) {
  std::string text(call.text(0));
  for (char& c : text) {
    if (c >= kFrom && c < kFrom + 26) c = static_cast<char>(c - kFrom + kTo);
  }
  return call.evaluation.string(text);
}

// An empty separator stands between all characters. A negative `most`, which is huge here, sets no limit.
std::vector<Val> parts_of(std::string_view text, std::string_view separator, std::uint64_t most) {
  std::vector<Val> parts;
  if (most == 0 || (text.empty() && separator.empty())) return parts;
  while (parts.size() + 1 < most) {
    const std::size_t end = separator.empty() ? offset_of_character(text, 1) : text.find(separator);
    if (end >= text.size()) break;
    parts.push_back(Val::string(text.substr(0, end)));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(Val::string(text));
  return parts;
}

Val split_text(const Call& call) {
  if (!can_afford_search(call)) return Val::unknown();
  return call.evaluation.list(parts_of(call.text(0), call.text(1), call.count == 3 ? call[2].as_uint() : kNowhere));
}

Val join_with(std::span<const Val> parts, std::string_view separator, Evaluation& evaluation) {
  std::string text;
  for (const Val& part : parts) {
    if (!part.is(Kind::kString)) return misfit(part);
    if (!evaluation.spend_on_bytes(16 + separator.size() + part.size())) return Val::unknown();
    if (&part != parts.data()) text += separator;
    text += part.text();
  }
  return evaluation.string(text);
}

Val replace_parts(const Call& call) {
  if (!can_afford_search(call)) return Val::unknown();
  const std::uint64_t most = call.count == 4 && call[3].as_int() >= 0 ? call[3].as_uint() : kNowhere - 1;
  if (most == 0) return call[0];
  const bool is_everywhere = call.text(1).empty();
  std::vector<Val> parts = parts_of(call.text(0), call.text(1), is_everywhere ? most : most + 1);
  // The empty string is also found at both ends.
  if (is_everywhere && parts.size() < most) parts.push_back(Val::string(""));
  if (is_everywhere) parts.insert(parts.begin(), Val::string(""));
  return join_with(parts, call.text(2), call.evaluation);
}

Val trim_blanks(const Call& call) {
  constexpr std::string_view kBlanks =
      " \t\n\v\f\r\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029"
      "\u202f\u205f\u3000";
  std::size_t first = kNowhere;
  std::size_t end = 0;
  const std::string_view text = call.text(0);
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view character = text.substr(at, offset_of_character(text.substr(at), 1));
    if (kBlanks.find(character) == kNowhere) {
      first = std::min(first, at);
      end = at + character.size();
    }
    at += character.size();
  }
  return Val::string(text.substr(0, end).substr(std::min(first, end)));
}

Val reverse_text(const Call& call) {
  std::vector<Val> characters = parts_of(call.text(0), "", kNowhere);
  std::ranges::reverse(characters);
  return join_with(characters, "", call.evaluation);
}

}  // namespace

std::span<const Function> string_functions() {
  using enum Kind;
  constexpr auto kCharacters = [](const Call& call) { return count_of_characters(call.text(0)); };
  constexpr auto kSize = [](const Call& call) { return Val::integer(static_cast<std::int64_t>(call[0].size())); };
  constexpr auto kStartsWith = [](const Call& call) { return Val::boolean(call.text(0).starts_with(call.text(1))); };
  constexpr auto kEndsWith = [](const Call& call) { return Val::boolean(call.text(0).ends_with(call.text(1))); };
  constexpr auto kJoin = [](const Call& call) {
    return join_with(call.items(0), call.count == 2 ? call.text(1) : "", call.evaluation);
  };
  static constexpr Function kTable[] = {
      {"size", {kString}, kInt, kCharacters},
      {"size", {kBytes}, kInt, kSize},
      {"size", {kList}, kInt, kSize},
      {"size", {kMap}, kInt, kSize},
      {".size", {kString}, kInt, kCharacters},
      {".size", {kBytes}, kInt, kSize},
      {".size", {kList}, kInt, kSize},
      {".size", {kMap}, kInt, kSize},
      {".contains", {kString, kString}, kBool, has_part},
      {".startsWith", {kString, kString}, kBool, kStartsWith},
      {".endsWith", {kString, kString}, kBool, kEndsWith},
      {".charAt", {kString, kInt}, kString, character_at},
      {".indexOf", {kString, kString}, kInt, index_of_part<false>},
      {".indexOf", {kString, kString, kInt}, kInt, index_of_part<false>},
      {".lastIndexOf", {kString, kString}, kInt, index_of_part<true>},
      {".lastIndexOf", {kString, kString, kInt}, kInt, index_of_part<true>},
      {".lowerAscii", {kString}, kString, change_case<'A', 'a'>},
      {".upperAscii", {kString}, kString, change_case<'a', 'A'>},
      {".replace", {kString, kString, kString}, kString, replace_parts},
      {".replace", {kString, kString, kString, kInt}, kString, replace_parts},
      {".split", {kString, kString}, kList, split_text},
      {".split", {kString, kString, kInt}, kList, split_text},
      {".join", {kList}, kString, kJoin},
      {".join", {kList, kString}, kString, kJoin},
      {".substring", {kString, kInt}, kString, substring},
      {".substring", {kString, kInt, kInt}, kString, substring},
      {".trim", {kString}, kString, trim_blanks},
      {".reverse", {kString}, kString, reverse_text},
  };
  return kTable;
}

}  // namespace usher::cel
