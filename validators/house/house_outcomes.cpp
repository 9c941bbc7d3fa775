// Evaluates the policy's house rules.
#include <algorithm>

#include "base/work_limit.h"
#include "diagnostic/remedy_builder.h"
#include "validators/exceptions.h"
#include "validators/house/house_rules.h"
#include "validators/house/variables.h"

namespace usher::validators {
namespace {

class HouseTrial {
 public:
  explicit HouseTrial(const Subject& subject) : subject_(subject), variables_(subject) {}

  void run(const HouseRule& rule) {
    const Workload& workload = subject_.workload;
    if (!rule.kinds.empty() && !contains(rule.kinds, workload.kind->name)) return;
    // What a template lacks, such as a label, the object that runs it may have.
    if (workload.kind->is_run_by_others && rule.runs_for_each != HouseRule::kContainer) return;
    // No rule may use up the steps of the next one.
    variables_.evaluation.renew(kStepsForEachRule);
    outcomes_before_ = outcomes.size();
    if (rule.runs_for_each == HouseRule::kWorkload) run_once(rule, nullptr, nullptr);
    for (const PodSet& pods : workload.pod_sets) {
      if (rule.runs_for_each == HouseRule::kPodSet) run_once(rule, &pods, nullptr);
      if (rule.runs_for_each != HouseRule::kContainer) continue;
      for (const cel::Val container : variables_.containers_of(pods)) run_once(rule, &pods, &container.node());
    }
    spend_work(static_cast<std::size_t>(kStepsForEachRule - variables_.evaluation.steps_left()) / 4);
    if (!variables_.evaluation.is_exhausted()) return;
    outcomes.push_back(
        {.rule = &rule, .result = HouseOutcome::Result::kError, .message = "it takes more than 1,000,000 steps"});
  }

  std::vector<HouseOutcome> outcomes;

 private:
  static constexpr std::int64_t kStepsForEachRule = cel::Evaluation::kSteps;

  void run_once(const HouseRule& rule, const PodSet* pods, const Value* container) {
    if (outcomes.size() - outcomes_before_ > Report::kMostFindings) return;
    variables_.focus_on(pods, container);
    const cel::Val applies = rule.condition ? variables_.run(*rule.condition) : cel::Val::boolean(true);
    if (applies.is_false()) return;
    const cel::Val result = applies.is_true() ? variables_.run(rule.expression) : applies;
    if (result.is_true()) return;
    HouseOutcome& outcome = outcomes.emplace_back(HouseOutcome{&rule, HouseOutcome::Result::kUnknown, pods});
    if (!result.is(cel::Kind::kUnknown)) explain(result, container, outcome);
  }

  [[gnu::cold]] void explain(cel::Val result, const Value* container, HouseOutcome& outcome) {
    const HouseRule& rule = *outcome.rule;
    const Workload& workload = subject_.workload;
    std::vector<cel::Read> trace;
    variables_.evaluation.trace = &trace;
    if (rule.condition) variables_.run(*rule.condition);
    const auto of_condition = static_cast<std::ptrdiff_t>(trace.size());
    variables_.run(rule.expression);
    variables_.evaluation.trace = nullptr;
    if (reads_unfinished_text(subject_, trace)) return;
    trace.erase(trace.begin(), trace.begin() + std::min(of_condition, std::ssize(trace)));

    const cel::Read* read = telling_read(trace, nullptr, result.is(cel::Kind::kError));
    const std::optional<FieldPath> field = rule.field ? variables_.path_of(*rule.field) : std::nullopt;
    std::optional<FieldPath> path = field;
    if (!path && read != nullptr) path = path_of(*read, workload);
    if (!path && rule.first_field_read) path = variables_.path_of(*rule.first_field_read);
    const Value& part = container != nullptr      ? *container
                        : outcome.pods != nullptr ? *outcome.pods->role
                                                  : (*workload.object)["spec"];
    outcome.path = path ? *path : FieldPath::of(part, *workload.object);
    outcome.offender = read != nullptr ? read->node->text() : outcome.path.find(*workload.object).text();

    if (!result.is_false()) {
      outcome.result = HouseOutcome::Result::kError;
      outcome.message = result.is(cel::Kind::kError) ? one_line(result.text()) : "its result is neither true nor false";
      return;
    }
    outcome.result = HouseOutcome::Result::kFalse;
    const cel::Val text = variables_.run(rule.message_expression);
    outcome.message = one_line(text.is(cel::Kind::kString) && !text.text().empty() ? text.text() : rule.message);
    if (rule.remedy && field) outcome.edit = edit_for(*rule.remedy, *field);
  }

  std::optional<FieldEdit> edit_for(const HouseRule::Remedy& remedy, const FieldPath& field) {
    if (remedy.removes) return FieldEdit{FieldEdit::Action::kRemove, field};
    std::string json = remedy.json;
    const cel::Val value = remedy.value ? variables_.run(*remedy.value) : cel::Val();
    if (value.is(cel::Kind::kString)) json = json_string(value.text());
    if (value.is(cel::Kind::kInt)) json = std::to_string(value.as_int());
    if (value.is(cel::Kind::kBool)) json = value.is_true() ? "true" : "false";
    return json.empty() ? std::nullopt : std::optional(FieldEdit{FieldEdit::Action::kSet, field, json});
  }

  const Subject& subject_;
  HouseVariables variables_;
  std::size_t outcomes_before_ = 0;
};

}  // namespace

std::vector<HouseOutcome> try_house_rule(const HouseRule& rule, const Subject& subject) {
  HouseTrial trial(subject);
  trial.run(rule);
  return std::move(trial.outcomes);
}

std::vector<HouseOutcome> find_house_outcomes(const Subject& subject) {
  if (subject.policy.house_rules == nullptr || subject.workload.kind->makes_no_pods) return {};
  HouseTrial trial(subject);
  for (const HouseRule& rule : *subject.policy.house_rules) {
    const Severity* severity = severity_in_namespace(rule.id, subject);
    if ((severity == nullptr || *severity != Severity::kOff) && is_in_scope(rule.namespaces, subject) == true)
      trial.run(rule);
  }
  std::erase_if(trial.outcomes,
                [](const HouseOutcome& outcome) { return outcome.result == HouseOutcome::Result::kUnknown; });
  return std::move(trial.outcomes);
}

}  // namespace usher::validators
