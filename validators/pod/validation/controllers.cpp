// The specs of Kubernetes' own controllers.
#include <fmt/ranges.h>

#include "validators/pod/containers.h"
#include "validators/pod/validation/validation.h"

namespace usher::validators {
namespace {

void validate_exit_codes(const Value& on_exit, const Value& job, const Validation& validation) {
  std::vector<std::string_view> names;
  for_each_container(job["template"]["spec"],
                     [&](const Value& container) { names.push_back(container["name"].text()); });
  std::ranges::sort(names);
  if (!validation.refers_to(on_exit["containerName"], names, "container"))
    validation.report.remove(on_exit["containerName"]);

  std::vector<std::int64_t> codes;
  for (const Value& code : on_exit["values"].items()) codes.push_back(code.integer().value_or(1));
  std::vector<std::int64_t> valid = codes;
  std::ranges::sort(valid);
  valid.erase(std::ranges::unique(valid).begin(), valid.end());
  if (on_exit["operator"].text() == "In") std::erase(valid, 0);
  if (valid == codes) return;
  validation.refuse(on_exit["values"],
                    "exit codes must be in rising order, each once, and without 0 under the operator In");
  validation.report.write_json(on_exit["values"], fmt::format("[{}]", fmt::join(valid, ", ")));
}

void validate_failure_policy(const Value& job, const Validation& validation) {
  constexpr std::size_t kMostRules = 20;
  const Value& policy = job["podFailurePolicy"];
  if (!policy.is_object()) return;
  const Value& spec = job["template"]["spec"];
  const bool gets_default = validation.pods != nullptr && validation.pods->restart_policy_has_default;
  if (spec["restartPolicy"].text() == "OnFailure" || (gets_default && spec["restartPolicy"].text().empty())) {
    validation.report.write(
        validation.demand(spec, "restartPolicy", "a Job with a podFailurePolicy needs restartPolicy: Never"), "Never");
  }
  if (job["podReplacementPolicy"].text() == "TerminatingOrFailed") {
    validation.forbid(job["podReplacementPolicy"], "a Job with a podFailurePolicy replaces only pods that have Failed");
  }
  if (policy["rules"].size() > kMostRules) {
    validation.refuse(policy["rules"], "a podFailurePolicy has at most 20 rules",
                      "join those that have the same action");
    return;
  }
  for (const Value& rule : policy["rules"].items()) {
    // To the API server, an empty list of conditions is none.
    if (rule["onPodConditions"].size() > 0 || !rule["onExitCodes"].is_set())
      validation.one_of(rule, "a failure rule", {"onExitCodes", "onPodConditions"});
    if (rule["onPodConditions"].is_array() && rule["onPodConditions"].size() == 0 && !rule["onExitCodes"].is_set()) {
      validation.refuse(rule["onPodConditions"], "a failure rule needs exit codes, or at least one condition",
                        "add one, or remove the rule");
    }
    validate_exit_codes(rule["onExitCodes"], job, validation);
    if (rule["action"].text() == "FailIndex" && !job["backoffLimitPerIndex"].is_set()) {
      validation.report.write(
          validation.demand(job, "backoffLimitPerIndex", "the action FailIndex needs backoffLimitPerIndex"), 0);
    }
  }
}

// Such as "0,2-4". Returns the last index, or nothing if the text is no such list.
std::optional<std::int64_t> last_listed_index(std::string_view text) {
  std::int64_t last = -1;
  for (const std::string_view range : split(text, ',')) {
    const std::vector<std::string_view> ends = split(range, '-');
    for (const std::string_view end : ends) {
      const auto index = parse_integer(end);
      if (ends.size() > 2 || !index || *index <= last) return std::nullopt;
      last = *index;
    }
  }
  return last;
}

void validate_success_rule(const Value& rule, std::int64_t completions, const Validation& validation) {
  const Value& indexes = rule["succeededIndexes"];
  if (!indexes.is_set() && !rule["succeededCount"].is_set())
    validation.one_of(rule, "a success rule", {"succeededIndexes", "succeededCount"});
  if (!indexes.string().empty() && last_listed_index(indexes.text()).value_or(completions) >= completions) {
    validation.refuse(indexes, fmt::format("succeededIndexes must list indexes below {} in rising order", completions),
                      "write them as in \"0,2-3\"");
  }
  if (rule["succeededCount"].integer().value_or(0) > completions) {
    validation.refuse(rule["succeededCount"],
                      fmt::format("succeededCount is above the Job's completions, {}", completions));
    validation.report.write(rule["succeededCount"], completions);
  }
}

void validate_indexes(const Value& job, const Validation& validation) {
  const Value& mode = job["completionMode"];
  const bool is_indexed = validation.pods != nullptr ? validation.pods->job_is_indexed : mode.text() == "Indexed";
  if (!is_indexed && (!mode.is_set() || mode.text() == "NonIndexed")) {
    for (const std::string_view key : {"backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"}) {
      if (!job[key].is_set()) continue;
      validation.refuse(job[key], fmt::format("only an Indexed Job may have {}", key)).is_about_omission = true;
      validation.report.write({job, "completionMode"}, "Indexed");
      validation.report.remove(job[key]);
    }
  }
  if (!is_indexed) return;
  if (!job["completions"].is_set() && job["parallelism"].integer().value_or(0) != 0) {
    const std::string why =
        mode.is_set() ? "" : fmt::format("a {} makes its Jobs Indexed, and ", validation.subject.workload.kind->name);
    validation.report.write(
        validation.demand(job, "completions", why + "an Indexed Job with parallelism needs completions"),
        job["parallelism"].integer().value_or(1));
  }
  if (job["parallelism"].integer() > 100'000)
    validation.refuse(job["parallelism"], "an Indexed Job runs at most 100000 pods at once", "lower it");
  const Count completions = count_in(job["completions"], 1);
  if (const Value& most = job["maxFailedIndexes"]; most.is_set() && !job["backoffLimitPerIndex"].is_set()) {
    validation.report.write(
        validation.demand(job, "backoffLimitPerIndex", "maxFailedIndexes needs backoffLimitPerIndex"), 0);
  } else if (completions && most.integer() > completions) {
    validation.refuse(most, "maxFailedIndexes is above the Job's completions");
    validation.report.write(most, *completions);
  }
  for (const Value& rule : job["successPolicy"]["rules"].items()) {
    if (completions) validate_success_rule(rule, *completions, validation);
  }
}

void validate_selector(const Value& spec, const Validation& validation) {
  const Value& selector = spec["selector"];
  const Value& labels = spec["template"]["metadata"]["labels"];
  if (!selector.is_object() || (labels.is_set() && !labels.is_object()) || labels.size() > 1000) return;
  const std::vector<Requirement> requirements = read_label_selector(selector);
  if (requirements.empty()) {
    validation.refuse(selector, "the selector is empty", "under matchLabels, write a label of the pod template")
        .is_about_omission = true;
  }
  for (const Requirement& requirement : requirements) {
    const Value& label = labels[requirement.key];
    if (requirement.admits(label.exists() ? std::optional(label.text()) : std::nullopt)) continue;
    const Value& entry = selector["matchLabels"][requirement.key];
    validation
        .refuse(entry.exists() ? entry : selector,
                fmt::format("the selector wants {}, and the pod template has {}", describe(requirement),
                            label.exists() ? "the value " + quote(label.text()) : "no such label"))
        .is_about_omission = true;
    if (!entry.is_string()) continue;
    validation.report.remedy("give the pod template the label " + entry_line(entry.key(), entry.text()))
        .set(validation.subject.workload.path_of(spec)
                 .child("template")
                 .child("metadata")
                 .child("labels")
                 .child(entry.key()),
             entry.text());
  }
}

// The API server labels a Job's pods with the Job's name and uid, and selects them by that. A manifest that was copied
// from another Job still has those of the other.
void validate_generated_labels(const Value& job, const Validation& validation) {
  const Value& labels = job["template"]["metadata"]["labels"];
  const Value& holder = *job.parent();
  if ((labels.size() == 0 && !job["selector"].is_set()) || holder["metadata"]["uid"].is_set()) return;
  const std::string_view name = holder["kind"].exists() ? holder["metadata"]["name"].text() : "";
  const auto is_name_key = [](std::string_view key) {
    return key == "job-name" || key == "batch.kubernetes.io/job-name";
  };
  const auto is_another = [&](std::string_view text) { return text != name && !validation.subject.has_placeholders; };
  for (const Value& label : labels.members()) {
    const bool is_uid_key = label.key() == "controller-uid" || label.key() == "batch.kubernetes.io/controller-uid";
    if (!label.is_string() || !(is_uid_key || (is_name_key(label.key()) && is_another(label.text())))) continue;
    validation.forbid(label,
                      fmt::format("the label {} is {}, and the API server sets it for each Job{}", label.key(),
                                  quote(label.text()), is_uid_key || name.empty() ? "" : ", here to " + quote(name)));
  }
  const auto is_met = [&](const Requirement& wanted) {
    return wanted.admits(is_name_key(wanted.key) ? std::optional(name) : std::nullopt);
  };
  if (!std::ranges::all_of(read_label_selector(job["selector"]), is_met)) {
    validation.refuse(job["selector"], "a Job may have a selector of its own only with manualSelector: true")
        .is_about_omission = true;
    validation.report.remove(job["selector"]);
  }
}

void validate_job_spec(const Value& job, const Validation& validation) {
  if (const Value& policy = job["template"]["spec"]["restartPolicy"]; policy.text() == "Always") {
    validation.refuse(policy, "a Job's pods cannot have restartPolicy Always, which would never let them end");
    for (const std::string_view choice : {"OnFailure", "Never"}) validation.report.write(policy, choice);
  }
  validate_indexes(job, validation);
  validate_failure_policy(job, validation);
  if (job["manualSelector"].is_true()) {
    validate_selector(job, validation);
  } else {
    validate_generated_labels(job, validation);
  }
}

void validate_lasting_pods(const Value& spec, const Validation& validation) {
  validate_selector(spec, validation);
  const Value& pod = spec["template"]["spec"];
  if (pod["restartPolicy"].text() == "Never" || pod["restartPolicy"].text() == "OnFailure") {
    validation.forbid(pod["restartPolicy"],
                      "these pods are meant to keep running, so their restartPolicy must be Always");
  }
  if (pod["activeDeadlineSeconds"].is_set())
    validation.forbid(pod["activeDeadlineSeconds"],
                      "these pods are meant to keep running, so they cannot have a deadline");
}

bool is_schedule(std::string_view text) {
  constexpr auto kNamed = std::to_array<std::string_view>(
      {"@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"});
  constexpr std::array<std::int64_t, 5> kMost{59, 23, 31, 12, 6};
  if (text.starts_with('@')) return contains(kNamed, text) || text.starts_with("@every ");
  std::vector<std::string_view> fields = split(text, text.find('\t') == std::string_view::npos ? ' ' : '\t');
  std::erase(fields, "");
  if (fields.size() != kMost.size()) return text.find_first_of("\t\n") != std::string_view::npos;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    for (const std::string_view range : split(fields[i], ',')) {
      for (const std::string_view end : split(range.substr(0, range.find('/')), '-')) {
        if (parse_integer(end) > kMost.at(i)) return false;
      }
    }
  }
  return true;
}

void validate_schedule(const Value& spec, const Validation& validation) {
  const Value& schedule = spec["schedule"];
  if (schedule.string().empty() || is_schedule(trim(schedule.text()))) return;
  validation.refuse(
      schedule, fmt::format("{} is no schedule", quote(schedule.text())),
      "write minute, hour, day, month and weekday (0 to 6), as in \"30 2 * * 1\"; a zone belongs in timeZone");
}

constexpr auto kControllerChecks = std::to_array<TypeCheck>({
    {"JobSpec", validate_job_spec},
    {"CronJobSpec", validate_schedule},
    {"DaemonSetSpec", validate_lasting_pods},
    {"DeploymentSpec", validate_lasting_pods},
    {"ReplicaSetSpec", validate_lasting_pods},
    {"StatefulSetSpec", validate_lasting_pods},
});

}  // namespace

std::span<const TypeCheck> controller_checks() { return kControllerChecks; }

}  // namespace usher::validators
