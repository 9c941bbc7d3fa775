#pragma once

#include <string>
#include <string_view>

#include "document/tree.h"
#include "workload/parameters.h"

namespace usher {

// A string field that holds YAML or JSON, which a controller fills in and only then parses. An unquoted {{name}} is
// right there, and is read as a string.
class EmbeddedYaml {
 public:
  EmbeddedYaml(std::string_view text, Parameters parameters);
  EmbeddedYaml(const EmbeddedYaml&) = delete;
  EmbeddedYaml& operator=(const EmbeddedYaml&) = delete;

  // Its offsets are those of the string. Its root is absent if the text does not parse, as where a parameter stands for
  // whole lines.
  const document::Tree& tree() const { return tree_; }

 private:
  std::string text_;
  document::Tree tree_;
};

}  // namespace usher
