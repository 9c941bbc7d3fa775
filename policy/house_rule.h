#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/user.h"
#include "cel/program.h"
#include "policy/exceptions.h"

namespace usher {

// A rule that an administrator has written in CEL.
struct HouseRule {
  // The variables of each expression, in this order.
  enum Variable { kWorkload, kUser, kNamespaceObject, kObject, kPodSet, kContainer, kVariableCount };

  // A field of the workload, as a variable and the keys below it.
  struct Place {
    Variable variable = kObject;
    std::vector<std::string> keys;
  };

  struct Remedy {
    std::string text;
    // At most one of these three changes the rule's field.
    std::string json;
    std::optional<cel::Program> value;
    bool removes = false;
  };

  struct Example {
    bool passes = false;
    std::shared_ptr<const Document> object;
    std::optional<User> user;
    Labels namespace_labels;
    Labels namespace_annotations;
    std::string position;  // file:line:column
  };

  std::string id;  // house/NAME
  Severity severity = Severity::kError;
  NamespaceScope namespaces;
  std::vector<std::string> kinds;  // empty: all
  std::optional<cel::Program> condition;
  cel::Program expression;
  std::string message;
  cel::Program message_expression;
  std::optional<Place> field;
  std::optional<Remedy> remedy;
  std::vector<Example> examples;

  // These follow from the expressions. The rule runs once for each value of the last variable that they use.
  Variable runs_for_each = kWorkload;
  std::optional<Place> first_field_read;
  bool reads_namespace = false;
  bool reads_size = false;
  // For `usher explain`.
  std::string explanation;
  std::string example_diff;
};

}  // namespace usher
