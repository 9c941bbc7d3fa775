#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace usher {

class Value;

using Labels = std::vector<std::pair<std::string, std::string>>;

Labels read_labels(const Value& map);
std::optional<std::string_view> label_value(const Labels& labels, std::string_view key);

enum class Operator { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt, kUnknown };

// One expression of a label selector or of node affinity.
struct Requirement {
  std::string key;
  Operator op = Operator::kIn;
  std::vector<std::string> values;

  // `value` is nothing where the key is absent. An unknown operator admits everything.
  bool admits(std::optional<std::string_view> value) const;
  bool operator==(const Requirement&) const = default;
};

// From {key, operator, values}.
Requirement read_requirement(const Value& expression);
// From {matchLabels, matchExpressions}.
std::vector<Requirement> read_label_selector(const Value& selector);
bool matches(std::span<const Requirement> requirements, const Labels& labels);
// "team=research", "zone in (a, b)"
std::string describe(const Requirement& requirement);

// Only taints that keep pods away: NoSchedule and NoExecute.
struct Taint {
  std::string key;
  std::string value;
  std::string effect;
  bool operator==(const Taint&) const = default;
};

struct Toleration {
  std::string key;
  std::string op;
  std::string value;
  std::string effect;

  bool tolerates(const Taint& taint) const;
  bool operator==(const Toleration&) const = default;
};

std::vector<Taint> read_taints(const Value& list);
// Those of the list, after the `earlier` ones.
std::vector<Toleration> read_tolerations(const Value& list, std::vector<Toleration> earlier = {});

}  // namespace usher
