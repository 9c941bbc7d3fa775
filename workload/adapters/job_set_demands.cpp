#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "base/names.h"
#include "base/nearest_valid.h"
#include "workload/adapters/adapter.h"
#include "workload/adapters/demands.h"

namespace usher {
namespace {

// Follows the references to replicated jobs.
class ReplicatedJobs {
 public:
  ReplicatedJobs(const Value& list, Report& report) : list_(list), report_(report) {}

  // Reports a name that no job has, and gives an absent value for it.
  const Value& named_by(const Value& target) {
    constexpr std::size_t kMostCompared = 64;
    if (!target.is_string()) return Value::absent();
    if (by_name_.empty()) {
      for (const Value& job : list_.items()) {
        by_name_.emplace(job["name"].text(), &job);
        if (names_.size() < kMostCompared) names_.push_back(job["name"].text());
      }
    }
    if (const auto found = by_name_.find(target.text()); found != by_name_.end()) return *found->second;
    report_.error(target, fmt::format("the JobSet has no replicated job named {}", quote(target.text())),
                  "write one of: " + list_of(names_));
    for (const std::string_view near : nearest_names(target.text(), names_, 1)) report_.write(target, near);
    return Value::absent();
  }

 private:
  const Value& list_;
  Report& report_;
  std::unordered_map<std::string_view, const Value*> by_name_;
  std::vector<std::string_view> names_;
};

void demand_host_name(const Value& field, Report& report) {
  const std::string_view cause = field.string().empty() ? "" : dns1035_label_error(field.text());
  if (cause.empty()) return;
  report.error(field, fmt::format("the {} {} {}", field.key(), quote(field.text()), cause),
               "write lower-case letters, digits and '-', with a letter first");
}

void check_job_name(const Value& name, Report& report) {
  const std::string_view cause = name.is_string() ? dns_label_error("a-" + std::string(name.text()) + "-0") : "";
  // A name that is only too long is reported with the other derived names.
  if (cause.empty() || name.text().size() > 59) return;
  report.error(
      name, fmt::format("the replicated job {} becomes part of its Jobs' names, so it {}", quote(name.text()), cause));
  report.write(name, nearest_dns_label(name.text()));
}

void check_order(const Value& spec, const Value& job, ReplicatedJobs& jobs, Report& report) {
  for (const Value& need : job["dependsOn"].items()) {
    const Value& needed = jobs.named_by(need["name"]);
    if (needed.exists() && needed.index() >= job.index()) {
      report.error(need["name"], "a replicated job can depend only on one that stands before it",
                   "change the order of the jobs, or remove the dependency");
    }
  }
  if (job["dependsOn"].size() > 0 && spec.at("startupPolicy.startupPolicyOrder").text() == "InOrder")
    forbid(Severity::kError, spec["startupPolicy"], "a JobSet cannot have both dependsOn and the startup order InOrder",
           report);
}

void check_coordinator(const Value& coordinator, const Value& job, Report& report) {
  if (!job.exists()) return;
  const Value& job_spec = job.at("template.spec");
  if (!job_spec["completions"].is_set() || job_spec["completionMode"].text() == "NonIndexed") {
    report.error(coordinator["replicatedJob"], "the coordinator's Job must be Indexed, and state its completions",
                 "give that Job completions, and no other completionMode");
    return;
  }
  for (const auto& [key, count] : {std::pair<std::string_view, Count>{"jobIndex", count_in(job["replicas"], 1)},
                                   {"podIndex", job_spec["completions"].integer()}}) {
    const std::int64_t index = coordinator[key].integer().value_or(0);
    if (!count || (index >= 0 && index < *count)) continue;
    report.error(coordinator[key].exists() ? coordinator[key] : coordinator,
                 fmt::format("the coordinator's {} is {}, and its replicated job has {}", key, index,
                             count_of(*count, key == "jobIndex" ? "Job" : "completion")),
                 "name a pod that exists; indexes start at 0");
  }
}

bool is_rule_name(std::string_view name) {
  const auto is_allowed = [](char c) { return is_letter_or_digit(c) || c == '_' || c == ',' || c == ':'; };
  return name.size() <= 128 && std::ranges::all_of(name, is_allowed) && is_letter_or_digit(name.front()) &&
         name.front() > '9' && name.back() != ',' && name.back() != ':';
}

void check_failure_rules(const Value& rules, ReplicatedJobs& jobs, Report& report) {
  constexpr auto kReasons = std::to_array<std::string_view>(
      {"BackoffLimitExceeded", "DeadlineExceeded", "FailedIndexes", "MaxFailedIndexesExceeded", "PodFailurePolicy"});
  if (rules.size() > 1) check_unique(rules, "name", "failure rule", report);
  for (const Value& rule : rules.items()) {
    for (const Value& target : rule["targetReplicatedJobs"].items()) jobs.named_by(target);
    if (const Value& name = rule["name"]; !name.string().empty() && !is_rule_name(name.text())) {
      report.error(name,
                   fmt::format("the failure rule's name {} may hold only letters, digits and _,:", quote(name.text())),
                   "write a name such as onPodFailure");
    }
    for (const Value& reason : rule["onJobFailureReasons"].items()) {
      if (!reason.is_string() || contains(kReasons, reason.text())) continue;
      report.error(reason, fmt::format("no Job fails with the reason {}", quote(reason.text())),
                   "write one of: " + list_of(kReasons));
    }
  }
}

void check_claim_policies(const Value& spec, Report& report) {
  if (spec["volumeClaimPolicies"].size() == 0) return;
  std::unordered_map<std::string_view, const Value*> volumes;
  std::unordered_set<std::string_view> mounted;
  for (const Value& job : spec["replicatedJobs"].items()) {
    const Value& pod = job.at("template.spec.template.spec");
    for (const Value& volume : pod["volumes"].items()) volumes.emplace(volume["name"].text(), &volume);
    for (const std::string_view list : {"initContainers", "containers"}) {
      for (const Value& container : pod[list].items()) {
        for (const Value& mount : container["volumeMounts"].items()) mounted.insert(mount["name"].text());
      }
    }
  }
  for (const Value& policy : spec["volumeClaimPolicies"].items()) {
    for (const Value& claim : policy["templates"].items()) {
      const Value& name = claim.at("metadata.name");
      if (const auto volume = volumes.find(name.text()); volume != volumes.end()) {
        forbid(Severity::kError, *volume->second,
               fmt::format("the JobSet itself adds the volume {}, for its claim", quote(name.text())), report);
      } else if (name.is_string() && !mounted.contains(name.text())) {
        report.error(name, fmt::format("no container mounts the claim {}", quote(name.text())),
                     "add a volumeMount of that name, or remove the claim");
      }
    }
  }
}

}  // namespace

void check_job_set(const Workload& /*workload*/, const Owner& owner, Report& report) {
  const Value& spec = (*owner.object)["spec"];
  ReplicatedJobs jobs(spec["replicatedJobs"], report);
  check_unique(spec["replicatedJobs"], "name", "replicated job", report);
  for (const Value& job : spec["replicatedJobs"].items()) {
    check_job_name(job["name"], report);
    demand_host_name(job["groupName"], report);
    check_order(spec, job, jobs, report);
  }
  demand_host_name(spec["network"]["subdomain"], report);
  check_coordinator(spec["coordinator"], jobs.named_by(spec["coordinator"]["replicatedJob"]), report);
  for (const Value& target : spec["successPolicy"]["targetReplicatedJobs"].items()) jobs.named_by(target);
  check_failure_rules(spec["failurePolicy"]["rules"], jobs, report);
  check_claim_policies(spec, report);
  demand_domain(spec["managedBy"], report);
  demand_at_least(Severity::kError, spec["ttlSecondsAfterFinished"], 0, report);
}

}  // namespace usher
