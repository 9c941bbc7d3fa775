#include "inspect/live/stored.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "validators/decide.h"

namespace usher::inspect::live {

std::vector<const Kind*> judged_kinds(const Policy& policy) {
  std::vector<const Kind*> kinds;
  for (const Kind& kind : built_in_kinds()) kinds.push_back(&kind);
  for (const Kind& kind : policy.kinds) kinds.push_back(&kind);
  return kinds;
}

bool is_system_namespace(std::string_view name) {
  return name == "kube-system" || name == "openshift" || name.starts_with("openshift-");
}

static bool has_state(const Value& object, std::initializer_list<std::string_view> states) {
  // Of a Pod or AppWrapper, a JobSet, a RayJob, a SparkApplication and Volcano's Job.
  constexpr auto kStateFields = std::to_array<std::string_view>(
      {"phase", "terminalState", "jobDeploymentStatus", "applicationState.state", "state.phase"});
  const auto is_one = [&](const Value& word) { return contains(states, lower(word.string())); };
  const Value& status = object["status"];
  return std::ranges::any_of(kStateFields, [&](std::string_view field) { return is_one(status.at(field)); }) ||
         std::ranges::any_of(status["conditions"].items(), [&](const Value& condition) {
           return condition["status"].string() == "True" && is_one(condition["type"]);
         });
}

bool is_finished(const Value& object) {
  return has_state(object, {"complete", "completed", "succeeded", "failed", "terminated"});
}

bool has_failed(const Value& object) { return has_state(object, {"failed"}); }

Decision decide_stored(const Value& object, const Policy& policy, const ClusterView& view, bool wants_advice) {
  return validators::decide({.door = validators::Door::kStored, .object = &object, .wants_advice = wants_advice},
                            {policy, view});
}

std::string details_of(const Finding& finding, std::string_view indent) {
  std::string text;
  if (!finding.path.steps().empty()) text = fmt::format("{}at {}\n", indent, printable(finding.path.text()));
  if (finding.hint.empty()) return text;
  for (const std::string_view line : split(finding.hint, '\n')) text += fmt::format("{}{}\n", indent, line);
  return text;
}

}  // namespace usher::inspect::live
