#include "cli/live/stored.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/text.h"
#include "validators/decide.h"

namespace usher::cli::live {

std::vector<const model::Kind*> judged_kinds(const model::Policy& policy) {
  std::vector<const model::Kind*> kinds;
  for (const model::Kind& kind : model::built_in_kinds()) kinds.push_back(&kind);
  for (const model::Kind& kind : policy.kinds) kinds.push_back(&kind);
  return kinds;
}

bool is_system_namespace(std::string_view name) {
  return name == "kube-system" || name == "openshift" || name.starts_with("openshift-");
}

static bool has_state(const model::Value& object, std::initializer_list<std::string_view> states) {
  // Of a Pod or AppWrapper, a JobSet, a RayJob, a SparkApplication and Volcano's Job.
  constexpr auto kStateFields = std::to_array<std::string_view>(
      {"phase", "terminalState", "jobDeploymentStatus", "applicationState.state", "state.phase"});
  const auto is_one = [&](const model::Value& word) { return model::contains(states, model::lower(word.string())); };
  const model::Value& status = object["status"];
  return std::ranges::any_of(kStateFields, [&](std::string_view field) { return is_one(status.at(field)); }) ||
         std::ranges::any_of(status["conditions"].items(), [&](const model::Value& condition) {
           return condition["status"].string() == "True" && is_one(condition["type"]);
         });
}

bool is_finished(const model::Value& object) {
  return has_state(object, {"complete", "completed", "succeeded", "failed", "terminated"});
}

bool has_failed(const model::Value& object) { return has_state(object, {"failed"}); }

model::Decision decide_stored(const model::Value& object, const model::Policy& policy, const model::ClusterView& view,
                              bool wants_advice) {
  return validators::decide({.stage = validators::Stage::kStored, .object = &object, .wants_advice = wants_advice},
                            {policy, view});
}

std::string details_of(const model::Finding& finding, std::string_view indent) {
  std::string text;
  if (!finding.path.steps().empty()) text = fmt::format("{}at {}\n", indent, model::printable(finding.path.text()));
  if (finding.hint.empty()) return text;
  for (const std::string_view line : model::split(finding.hint, '\n')) text += fmt::format("{}{}\n", indent, line);
  return text;
}

}  // namespace usher::cli::live
