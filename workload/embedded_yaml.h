#pragma once

#include <string>
#include <string_view>

#include "document/tree.h"
#include "workload/kinds.h"

namespace usher {

// A string field that holds YAML or JSON, which a controller fills in and then parses.
//
// An unquoted {{name}} is no YAML, so each parameter is first replaced by a word of the same length, such as $_name__,
// that is still a placeholder. The tree's offsets are therefore those of the string.
class EmbeddedYaml {
 public:
  EmbeddedYaml(std::string_view text, const ParameterSyntax& parameters);
  EmbeddedYaml(const EmbeddedYaml&) = delete;
  EmbeddedYaml& operator=(const EmbeddedYaml&) = delete;

  // Its root is absent if the text does not parse, as where a parameter stands for whole lines.
  const document::Tree& tree() const { return tree_; }

 private:
  std::string masked_;
  document::Tree tree_;
};

// `text` with each parameter replaced as above.
std::string with_parameters_masked(std::string_view text, const ParameterSyntax& parameters);

}  // namespace usher
