#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "document/layout.h"
#include "inspect/report/report.h"

namespace usher::inspect::report {
namespace {

constexpr int kDiffContext = 3;

// Returns how many lines it added.
std::size_t add_diff_lines(std::string& out, char sign, std::string_view lines) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < lines.size(); at = document::next_line(lines, at), ++count) {
    out += sign;
    out += lines.substr(at, document::next_line(lines, at) - at);
  }
  if (!lines.empty() && !lines.ends_with('\n')) out += "\n\\ No newline at end of file\n";
  return count;
}

std::size_t context_before(std::string_view text, std::size_t at) {
  for (int line = 0; line < kDiffContext && at > 0; ++line) at = document::line_begin(text, at - 1);
  return at;
}

std::size_t context_after(std::string_view text, std::size_t at) {
  for (int line = 0; line < kDiffContext; ++line) at = document::next_line(text, at);
  return at;
}

}  // namespace

std::string as_diff(std::string_view name, std::string_view text, const manifest::Edits& edits) {
  if (edits.empty()) return {};
  std::string out = fmt::format("--- {0}\n+++ {0}\n", printable(name));
  const document::Locator locator(text);
  const std::vector<manifest::Hunk> hunks = manifest::hunks_of(text, edits);
  std::size_t growth = 0;  // wraps around when lines are lost
  for (auto hunk = hunks.begin(); hunk != hunks.end();) {
    std::size_t at = context_before(text, hunk->begin);
    const std::size_t first_line = locator.line_of(at);
    std::string body;
    std::size_t kept = 0;
    std::size_t removed = 0;
    std::size_t added = 0;
    do {
      kept += add_diff_lines(body, ' ', text.substr(at, hunk->begin - at));
      removed += add_diff_lines(body, '-', text.substr(hunk->begin, hunk->end - hunk->begin));
      added += add_diff_lines(body, '+', hunk->text);
      at = hunk->end;
      ++hunk;
    } while (hunk != hunks.end() && context_before(text, hunk->begin) <= context_after(text, at));
    kept += add_diff_lines(body, ' ', text.substr(at, context_after(text, at) - at));
    out += fmt::format("@@ -{},{} +{},{} @@\n{}", first_line, kept + removed, first_line + growth, kept + added, body);
    growth += added - removed;
  }
  return out;
}

}  // namespace usher::inspect::report
