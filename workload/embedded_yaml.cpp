#include "workload/embedded_yaml.h"

#include <algorithm>
#include <map>

namespace usher {
namespace {

constexpr std::string_view kMaskStart = "$_";

// Each parameter by the word that stands for it.
using Masks = std::map<std::string, std::string, std::less<>>;

// Replaces each parameter by a plain word of the same length: {{a.b}} becomes $_a_b__.
void mask_parameters(std::string& text, const ParameterSyntax& syntax, Masks& masks) {
  for (std::size_t at = 0; (at = text.find(syntax.open, at)) != std::string::npos;) {
    const std::size_t close = text.find(syntax.close, at + syntax.open.size());
    if (close == std::string::npos) return;
    const std::string parameter = text.substr(at, close + syntax.close.size() - at);
    std::string mask = parameter;
    std::ranges::replace_if(mask, std::not_fn(is_letter_or_digit), '_');
    mask.replace(0, kMaskStart.size(), kMaskStart);
    text.replace(at, mask.size(), mask);
    at += mask.size();
    masks.emplace(std::move(mask), parameter);
  }
}

void unmask_parameters(std::string& text, const Masks& masks) {
  for (std::size_t at = 0; (at = text.find(kMaskStart, at)) != std::string::npos; ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    const auto after = masks.upper_bound(rest);
    if (after == masks.begin() || !rest.starts_with(std::prev(after)->first)) continue;
    std::ranges::copy(std::prev(after)->second, text.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

}  // namespace

EmbeddedYaml::EmbeddedYaml(std::string_view text, Parameters parameters) : text_(text) {
  Masks masks;
  for (const ParameterSyntax& syntax : parameters) mask_parameters(text_, syntax, masks);
  // Aliases must not let a short string stand for much data.
  tree_.read({text_}, {.depth = 100, .values = 16 + text_.size()});
  // The tree's scalars are views of these strings, so they get their parameters back too.
  std::ranges::copy(text, text_.begin());
  for (std::string& scalar : tree_.tape.strings) unmask_parameters(scalar, masks);
}

}  // namespace usher
