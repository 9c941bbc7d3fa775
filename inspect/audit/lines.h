#pragma once

#include <fmt/format.h>

#include "inspect/audit/audit.h"

// The parts that the audit's reports share.
namespace usher::inspect::audit {

inline void add_lines(std::string& text, std::string_view indent, std::span<const std::string> lines,
                      std::size_t most = 10) {
  for (const std::string& line : lines.first(std::min(lines.size(), most))) text += fmt::format("{}{}\n", indent, line);
  if (lines.size() > most)
    text += fmt::format("{}and {} more, which --format json shows\n", indent, lines.size() - most);
}

inline std::string scope_text(const Audit& audit) {
  return audit.namespace_name.empty() ? "all namespaces" : "namespace " + printable(audit.namespace_name);
}

inline std::string unread_text(const Audit& audit) {
  std::vector<std::string_view> unread;
  for (const cluster::Gap& gap : audit.gaps) {
    if (gap.matters()) unread.push_back(gap.resource);
  }
  return unread.empty() ? "" : fmt::format("not read, so there may be more: {}\n", list_of(unread, unread.size()));
}

}  // namespace usher::inspect::audit
