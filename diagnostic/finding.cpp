#include "diagnostic/finding.h"

#include <algorithm>

#include "base/text.h"

namespace usher {

const Remedy* sure_remedy(const Finding& finding) {
  const auto found = std::ranges::find_if(finding.remedies, &Remedy::sure);
  return found == finding.remedies.end() || found->edits.empty() ? nullptr : &*found;
}

std::string advice_on_one_line(const Finding& finding) {
  std::string text;
  for (const Remedy& remedy : finding.remedies) text.append(text.empty() ? "" : "; or ").append(remedy.text);
  if (!text.empty()) return text;
  for (const std::string_view line : split(trim(finding.hint), '\n')) {
    const bool continues = text.ends_with(':') || line.find(": ") != std::string_view::npos;
    if (!text.empty()) text += continues ? " " : "; ";
    text += trim(line);
  }
  return text;
}

}  // namespace usher
