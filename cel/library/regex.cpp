#include "cel/library/regex.h"

#include <re2/re2.h>

#include "cel/library/functions.h"
#include "cel/unicode.h"

namespace usher::cel {
namespace {

// Runs `use` with the second argument as a pattern. One that is not a constant is compiled for each call.
template <Val (*kUse)(const RE2&, const Call&)>
Val with_pattern(const Call& call) {
  std::shared_ptr<const void> owner;
  const Val pattern = call[1].is(Kind::kPattern) ? call[1] : compile_pattern(call.text(1), owner, call.evaluation);
  if (!pattern.is_value()) return pattern;
  // At worst, each byte meets each instruction of the pattern.
  const bool is_affordable = call.evaluation.spend(call[0].size() * pattern.size() / 64);
  return is_affordable ? kUse(pattern.target<RE2>(), call) : Val::unknown();
}

Val matches_somewhere(const RE2& pattern, const Call& call) {
  return Val::boolean(pattern.Match(call.text(0), 0, call[0].size(), RE2::UNANCHORED, nullptr, 0));
}

Val first_match(const RE2& pattern, const Call& call) {
  re2::StringPiece match;
  const bool is_found = pattern.Match(call.text(0), 0, call[0].size(), RE2::UNANCHORED, &match, 1);
  return Val::string(is_found ? std::string_view(match.data(), match.size()) : "");
}

Val all_matches(const RE2& pattern, const Call& call) {
  const std::string_view text = call.text(0).empty() ? "" : call.text(0);
  const std::size_t most = call.count == 3 ? call[2].as_uint() : std::string_view::npos;
  std::vector<Val> found;
  std::size_t last_end = std::string_view::npos;
  re2::StringPiece match;
  for (std::size_t at = 0; found.size() < most && pattern.Match(text, at, text.size(), RE2::UNANCHORED, &match, 1);) {
    // Each search may read the rest of the text.
    if (!call.evaluation.spend(8 + ((text.size() - at) / 64))) return Val::unknown();
    at = static_cast<std::size_t>(match.data() - text.data()) + match.size();
    // An empty match right after another does not count.
    if (!match.empty() || at != last_end) found.push_back(Val::string({match.data(), match.size()}));
    last_end = at;
    if (match.empty() && at == text.size()) break;
    if (match.empty()) at += offset_of_character(text.substr(at), 1);
  }
  return call.evaluation.list(found);
}

}  // namespace

Val compile_pattern(std::string_view text, std::shared_ptr<const void>& owner, Evaluation& evaluation) {
  if (evaluation.is_exhausted()) return Val::unknown();
  const auto pattern = std::make_shared<const RE2>(text, RE2::Quiet);
  // Go's limit on a pattern's size is another.
  if (pattern->error_code() == RE2::ErrorPatternTooLarge) {
    evaluation.spend(Evaluation::kSteps);
    return Val::unknown();
  }
  evaluation.spend(200 + text.size());
  if (!pattern->ok()) return evaluation.error("invalid regular expression: " + pattern->error());
  const auto instructions = static_cast<std::size_t>(pattern->ProgramSize());
  evaluation.spend(10 * instructions);
  owner = pattern;
  return Val::pointing(Kind::kPattern, pattern.get(), instructions);
}

std::span<const Function> regex_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {".matches", {kString, kPattern}, kBool, with_pattern<matches_somewhere>},
      {".matches", {kString, kString}, kBool, with_pattern<matches_somewhere>},
      {"matches", {kString, kPattern}, kBool, with_pattern<matches_somewhere>},
      {"matches", {kString, kString}, kBool, with_pattern<matches_somewhere>},
      {".find", {kString, kPattern}, kString, with_pattern<first_match>},
      {".find", {kString, kString}, kString, with_pattern<first_match>},
      {".findAll", {kString, kPattern}, kList, with_pattern<all_matches>},
      {".findAll", {kString, kString}, kList, with_pattern<all_matches>},
      {".findAll", {kString, kPattern, kInt}, kList, with_pattern<all_matches>},
      {".findAll", {kString, kString, kInt}, kList, with_pattern<all_matches>},
  };
  return kTable;
}

}  // namespace usher::cel
