#include "validators/stages.h"

#include <algorithm>

#include "validators/subject.h"

namespace usher::validators {
namespace {

// What is in the way of one pod set, or of all.
struct Obstacles {
  Stage first_error = Stage::kNone;
  // Several rules look at the nodes and would see the same shortage, so only the first speaks.
  std::string_view rule_at_nodes;
  bool has_misplaced_text = false;

  bool hide(const Finding& finding) const {
    if (finding.is_about_omission && has_misplaced_text) return true;
    if (finding.stage == Stage::kNone || finding.stage == Stage::kObject) return false;
    if (finding.stage >= Stage::kNode && !rule_at_nodes.empty() && rule_at_nodes != finding.rule) return true;
    return finding.severity == Severity::kError ? first_error < finding.stage : first_error <= finding.stage;
  }
};

// A fault in a label or a name says nothing about what the pods ask for, so later stages can be judged in spite of it.
bool is_in_pod_spec(const Workload& workload, const Finding& finding) {
  const Value* spec = finding.pod_sets.empty() ? nullptr : workload.pod_sets[finding.pod_sets.front()].spec;
  for (const Value* value = &finding.path.nearest(*workload.object); value != nullptr; value = value->parent()) {
    if (value == spec) return true;
  }
  return false;
}

}  // namespace

Stage stage_of(const Finding& finding, const Rule& rule) {
  if (finding.starts_anyway) return Stage::kNone;
  // An object that is only warned of is accepted.
  return rule.stops_at == Stage::kObject && finding.severity != Severity::kError ? Stage::kNone : rule.stops_at;
}

void attribute_to_pod_sets(const Workload& workload, std::vector<Finding>& findings) {
  const auto is_part = [&](const PodSet& pods, const Value* value) {
    return value == (pods.pod_template == workload.object ? pods.spec : pods.pod_template) ||
           (value == pods.role && value != workload.object);
  };
  for (Finding& finding : findings) {
    const Value* value = &finding.path.nearest(*workload.object);
    for (; value != nullptr && finding.pod_sets.empty(); value = value->parent()) {
      for (std::size_t i = 0; i < workload.pod_sets.size(); ++i) {
        if (is_part(workload.pod_sets[i], value)) finding.pod_sets.push_back(i);
      }
    }
  }
}

std::vector<Finding> set_aside_later_stages(const Subject& subject, std::vector<Finding>& findings) {
  const Workload& workload = subject.workload;
  const RuleSet& rules = subject.context.rules;
  Obstacles of_all;
  std::vector<Obstacles> of_each(workload.pod_sets.size());
  bool has_misplaced_text = false;
  for (const Finding& finding : findings) {
    const bool is_error = finding.severity == Severity::kError;
    const bool stops = is_error && (finding.stage != Stage::kObject || is_in_pod_spec(workload, finding));
    const bool is_misplaced = is_error && rules.of(finding).finds_misplaced_text;
    has_misplaced_text = has_misplaced_text || is_misplaced;
    const auto note = [&](Obstacles& obstacles) {
      if (stops) obstacles.first_error = std::min(obstacles.first_error, finding.stage);
      if (finding.stage == Stage::kNode && obstacles.rule_at_nodes.empty()) obstacles.rule_at_nodes = finding.rule;
      obstacles.has_misplaced_text = obstacles.has_misplaced_text || is_misplaced;
    };
    if (finding.pod_sets.empty()) note(of_all);
    for (const std::size_t pods : finding.pod_sets) note(of_each[pods]);
  }

  std::vector<Finding> told;
  told.reserve(findings.size());
  std::vector<Finding> later;
  for (Finding& finding : findings) {
    if (finding.severity == Severity::kOff) continue;
    const auto is_stopped = [&](std::size_t pods) { return of_each[pods].hide(finding); };
    const bool is_hidden =
        of_all.hide(finding) || (finding.pod_sets.empty() ? finding.is_about_omission && has_misplaced_text
                                                          : std::ranges::all_of(finding.pod_sets, is_stopped));
    (is_hidden && !rules.of(finding).guards_access ? later : told).push_back(std::move(finding));
  }
  findings = std::move(told);
  return later;
}

}  // namespace usher::validators
