#include "base/selectors.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/value.h"

namespace usher {
namespace {

Operator operator_named(std::string_view name) {
  if (name == "In") return Operator::kIn;
  if (name == "NotIn") return Operator::kNotIn;
  if (name == "Exists") return Operator::kExists;
  if (name == "DoesNotExist") return Operator::kDoesNotExist;
  if (name == "Gt") return Operator::kGt;
  return name == "Lt" ? Operator::kLt : Operator::kUnknown;
}

}  // namespace

Labels read_labels(const Value& map) {
  Labels labels;
  labels.reserve(map.size());
  for (const Value& entry : map.members()) labels.emplace_back(entry.key(), entry.text());
  return labels;
}

std::optional<std::string_view> label_value(const Labels& labels, std::string_view key) {
  const auto found = std::ranges::find(labels, key, &Labels::value_type::first);
  if (found == labels.end()) return std::nullopt;
  return found->second;
}

bool Requirement::admits(std::optional<std::string_view> value) const {
  switch (op) {
    case Operator::kIn: return value && std::ranges::find(values, *value) != values.end();
    case Operator::kNotIn: return !value || std::ranges::find(values, *value) == values.end();
    case Operator::kExists: return value.has_value();
    case Operator::kDoesNotExist: return !value;
    case Operator::kGt:
    case Operator::kLt: {
      const auto number = value ? parse_integer(*value) : std::nullopt;
      const auto bound = parse_integer(values.size() == 1 ? std::string_view(values[0]) : "");
      return number && bound && (op == Operator::kGt ? *number > *bound : *number < *bound);
    }
    case Operator::kUnknown: break;
  }
  return true;
}

Requirement read_requirement(const Value& expression) {
  Requirement requirement{.key = std::string(expression["key"].string()),
                          .op = operator_named(expression["operator"].string())};
  const Value& values = expression["values"];
  requirement.values.reserve(values.size());
  for (const Value& value : values.items()) requirement.values.emplace_back(value.text());
  return requirement;
}

std::vector<Requirement> read_label_selector(const Value& selector) {
  std::vector<Requirement> requirements;
  for (const Value& entry : selector["matchLabels"].members()) {
    requirements.push_back({.key = std::string(entry.key()), .values = {std::string(entry.text())}});
  }
  for (const Value& expression : selector["matchExpressions"].items()) {
    requirements.push_back(read_requirement(expression));
  }
  return requirements;
}

bool matches(std::span<const Requirement> requirements, const Labels& labels) {
  return std::ranges::all_of(requirements, [&](const Requirement& requirement) {
    return requirement.admits(label_value(labels, requirement.key));
  });
}

std::string describe(const Requirement& requirement) {
  const std::string key = printable(shorten(requirement.key, 320));
  const std::string values =
      list_of(std::vector<std::string_view>(requirement.values.begin(), requirement.values.end()));
  const bool single = requirement.values.size() == 1;
  switch (requirement.op) {
    case Operator::kIn: return single ? fmt::format("{}={}", key, values) : fmt::format("{} in ({})", key, values);
    case Operator::kNotIn:
      return single ? fmt::format("{}!={}", key, values) : fmt::format("{} notin ({})", key, values);
    case Operator::kExists: return fmt::format("{} present", key);
    case Operator::kDoesNotExist: return fmt::format("{} absent", key);
    case Operator::kGt: return fmt::format("{}>{}", key, values);
    case Operator::kLt: return fmt::format("{}<{}", key, values);
    case Operator::kUnknown: break;
  }
  return fmt::format("{} with an unknown operator", key);
}

bool Toleration::tolerates(const Taint& taint) const {
  if (!effect.empty() && effect != taint.effect) return false;
  if (!key.empty() && key != taint.key) return false;
  // Besides Exists, newer clusters compare numbers; those get the benefit of the doubt.
  return (!op.empty() && op != "Equal") || value == taint.value;
}

std::vector<Taint> read_taints(const Value& list) {
  std::vector<Taint> taints;
  for (const Value& taint : list.items()) {
    const std::string_view effect = taint["effect"].string();
    if (effect != "NoSchedule" && effect != "NoExecute") continue;
    taints.push_back({std::string(taint["key"].string()), std::string(taint["value"].text()), std::string(effect)});
  }
  return taints;
}

std::vector<Toleration> read_tolerations(const Value& list, std::vector<Toleration> earlier) {
  earlier.reserve(earlier.size() + list.size());
  for (const Value& item : list.items()) {
    earlier.push_back({std::string(item["key"].string()), std::string(item["operator"].string()),
                       std::string(item["value"].text()), std::string(item["effect"].string())});
  }
  return earlier;
}

}  // namespace usher
