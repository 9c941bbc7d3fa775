#include "workload/embedded_yaml.h"

namespace usher {

std::string with_parameters_masked(std::string_view text, const ParameterSyntax& parameters) {
  std::string masked(text);
  if (parameters.open.empty()) return masked;
  for (std::size_t at = 0; (at = text.find(parameters.open, at)) != std::string_view::npos;) {
    const std::size_t close = text.find(parameters.close, at + parameters.open.size());
    if (close == std::string_view::npos) break;
    masked[at] = '$';
    masked[++at] = '_';
    while (++at < close + parameters.close.size()) masked[at] = is_letter_or_digit(text[at]) ? text[at] : '_';
  }
  return masked;
}

EmbeddedYaml::EmbeddedYaml(std::string_view text, const ParameterSyntax& parameters)
    : masked_(with_parameters_masked(text, parameters)) {
  // Aliases must not let a short string stand for much data.
  tree_.read({masked_}, {.depth = 100, .values = 16 + masked_.size()});
}

}  // namespace usher
