#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workload/workload.h"

namespace usher::validators {

class Subject;

struct LabelExpression {
  const Value* field = nullptr;
  // None if it is blank or invalid; several if they are joined by ||.
  std::vector<std::string_view> labels;
  bool valid = true;
};

LabelExpression read_label_expression(const Value& field);

// One way in which a pod set asks for a label.
struct RequestedLabel {
  std::string_view key;
  std::string_view label;
  const Value* field = nullptr;
};

// What a pod set demands of its nodes.
struct LabelRequest {
  // Its own, or the outer object's where it asks for no label itself.
  LabelExpression expression;
  // The nodeSelector entry that the patch adds. Its field is null if it is the queue's default.
  std::optional<NodeRequirement> addition;

  // For each affinity term that some node could meet, or once if there is no affinity: the labels that it can take.
  std::vector<std::vector<RequestedLabel>> alternatives;
  // Two requirements that no node meets together, if every term has such a pair. Both are null for empty terms.
  struct Clash {
    NodeRequirement first;
    NodeRequirement second;
  };
  std::optional<Clash> clash;
  // The field that ties it to one node or one topology domain.
  const Value* pin = nullptr;
};

LabelRequest read_label_request(const Subject& subject, const PodSet& pods);

}  // namespace usher::validators
