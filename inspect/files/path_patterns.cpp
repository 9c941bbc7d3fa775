#include "inspect/files/path_patterns.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <string>

#include "base/text.h"

namespace usher::inspect::files {
namespace {

std::string glob_as_expression(std::string_view glob) {
  constexpr auto kWildcards = std::to_array<std::pair<std::string_view, std::string_view>>({{"**/", "(.*/)?"},
                                                                                            {"**", ".*"},
                                                                                            {"*", "[^/]*"},
                                                                                            {"?", "[^/]"},
                                                                                            {"[!", "[^"},
                                                                                            {"[", "["},
                                                                                            {"]", "]"},
                                                                                            {"-", "-"}});
  // Without a slash, a pattern matches a name at any depth.
  std::string expression = glob.find('/') == std::string_view::npos ? "(.*/)?" : "";
  if (glob.starts_with('/')) glob.remove_prefix(1);
  if (glob.starts_with("./")) glob.remove_prefix(2);
  while (!glob.empty()) {
    const auto* wildcard =
        std::ranges::find_if(kWildcards, [&](const auto& row) { return glob.starts_with(row.first); });
    if (wildcard == kWildcards.end() && glob.size() > 1 && glob[0] == '\\') glob.remove_prefix(1);
    expression +=
        wildcard != kWildcards.end() ? std::string(wildcard->second) : RE2::QuoteMeta(std::string(1, glob[0]));
    glob.remove_prefix(wildcard != kWildcards.end() ? wildcard->first.size() : 1);
  }
  return expression;
}

}  // namespace

PathPatterns::PathPatterns(const std::filesystem::path& folder, const std::vector<std::string_view>& lines)
    : folder_(folder) {
  for (std::string_view line : lines) {
    line = trim(line);
    if (line.empty() || line[0] == '#') continue;
    Pattern& pattern =
        patterns_.emplace_back(Pattern{.is_negated = line[0] == '!', .only_folders = line.ends_with('/')});
    line.remove_prefix(pattern.is_negated ? 1 : 0);
    line.remove_suffix(pattern.only_folders ? 1 : 0);
    // As in Git, a pattern that is not valid matches nothing.
    pattern.expression = std::make_shared<const RE2>(glob_as_expression(line), RE2::Quiet);
  }
}

std::optional<bool> PathPatterns::excludes(const std::filesystem::path& path, bool is_folder) const {
  if (patterns_.empty()) return std::nullopt;
  const std::string relative = path.lexically_relative(folder_);
  const auto last = std::find_if(patterns_.rbegin(), patterns_.rend(), [&](const Pattern& pattern) {
    return (is_folder || !pattern.only_folders) && RE2::FullMatch(relative, *pattern.expression);
  });
  return last == patterns_.rend() ? std::nullopt : std::optional(!last->is_negated);
}

}  // namespace usher::inspect::files
