#include "cli/rule_text.h"

#include <fmt/core.h>

#include "base/text.h"

namespace usher::cli {

std::string_view needs_text(validators::Needs needs) {
  switch (needs) {
    case validators::Needs::kNothing: break;
    case validators::Needs::kFile: return "a file";
    case validators::Needs::kPolicy: return "a policy";
    case validators::Needs::kPolicyOrCluster: return "a policy or cluster data";
    case validators::Needs::kCluster: return "cluster data";
    case validators::Needs::kNodes: return "nodes";
    case validators::Needs::kLiveCluster: return "a live cluster";
  }
  return {};
}

std::string rule_facts(const validators::Rule& rule) {
  std::string facts = fmt::format("Default severity: {}.", name_of(rule.severity));
  if (rule.needs != validators::Needs::kNothing) facts += fmt::format(" Needs {}.", needs_text(rule.needs));
  if (rule.guards_access) facts += " No annotation waives it.";
  return facts;
}

std::string wrap_paragraph(std::string_view text, std::size_t width) {
  std::string wrapped;
  std::size_t line_start = 0;
  for (const std::string_view word : split(text, ' ')) {
    if (wrapped.size() - line_start + word.size() >= width) {
      wrapped += '\n';
      line_start = wrapped.size();
    } else if (!wrapped.empty()) {
      wrapped += ' ';
    }
    wrapped += word;
  }
  return wrapped;
}

}  // namespace usher::cli
