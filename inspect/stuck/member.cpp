#include "inspect/stuck/member.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "inspect/live/find_object.h"
#include "workload/path.h"
#include "workload/pod_requests.h"
#include "workload/status.h"

namespace usher::inspect::stuck {
namespace {

std::string text_at(const Value& object, std::string_view keys) { return std::string(object.at(keys).text()); }

Resources requests_in(const Value& pod_spec) {
  return pod_total(pod_spec["initContainers"], pod_spec["containers"],
                   [](const Value& resources) { return container_requests(resources); });
}

std::string exit_of(const Value& terminated) {
  if (terminated["exitCode"].integer().value_or(0) == 0) return {};
  const std::string_view reason = terminated["reason"].text();
  return fmt::format("exit code {}{}", terminated["exitCode"].text(),
                     reason.empty() ? "" : fmt::format(" ({})", reason));
}

void read_claims(const Value& pod, Member& member) {
  for (const Value& volume : pod.at("spec.volumes").items()) {
    if (volume["persistentVolumeClaim"].is_set())
      member.volume_claims.push_back(text_at(volume, "persistentVolumeClaim.claimName"));
    if (volume["ephemeral"].is_set())
      member.volume_claims.push_back(fmt::format("{}-{}", member.name, volume["name"].text()));
  }
  for (const Value& claim : pod.at("spec.resourceClaims").items()) {
    const auto is_its_status = [&](const Value& status) { return status["name"].text() == claim["name"].text(); };
    if (claim["resourceClaimName"].is_set()) {
      member.resource_claims.push_back(text_at(claim, "resourceClaimName"));
    } else if (std::ranges::none_of(pod.at("status.resourceClaimStatuses").items(), is_its_status)) {
      member.claim_templates.push_back(text_at(claim, "resourceClaimTemplateName"));
    }
  }
}

void read_pod(const Value& pod, Member& member) {
  const Value& spec = pod["spec"];
  member.requests = requests_in(spec);
  member.node = spec["nodeName"].text();
  member.nominated_node = pod.at("status.nominatedNodeName").text();
  member.scheduler = spec["schedulerName"].text();
  member.has_run = member.has_run || member.phase == "Running";
  for (const Value& gate : spec["schedulingGates"].items()) member.gates.emplace_back(gate["name"].text());
  read_claims(pod, member);
  for (const std::string_view list : {"initContainerStatuses", "containerStatuses"}) {
    for (const Value& status : pod["status"][list].items()) {
      const Value& state = status["state"];
      const Value& exit = state["terminated"].exists() ? state["terminated"] : status.at("lastState.terminated");
      member.has_run = member.has_run || state["running"].exists() || exit.exists();
      if (state["running"].exists()) continue;
      member.containers.push_back({text_at(status, "name"), text_at(status, "image"), text_at(state, "waiting.reason"),
                                   text_at(state, "waiting.message"), exit_of(exit)});
    }
  }
}

// A kind that shows its end in a field of its status shows its other phases there too.
std::string phase_of(const Kind& kind, const Value& object) {
  const auto sign =
      std::ranges::find_if(kind.status.signs, [](const Sign& one) { return one.field.starts_with("status."); });
  return std::string(first_at(object, sign == kind.status.signs.end() ? "status.phase" : sign->field, {object}).text());
}

// Pods are deleted in time, but these stay.
bool shows_earlier_runs(const Member& member, const Value& status) {
  return (member.is_finished && !member.has_failed) || status["succeeded"].integer() > 0 ||
         status["lastSuccessfulTime"].is_set() || member.is("Ready") || member.reason == "BackoffLimitExceeded" ||
         member.reason == "PodFailurePolicy";
}

void read_kueue_workload(const Value& workload, Member& member) {
  member.queue = workload.at("spec.queueName").text();
  member.cluster_queue = workload.at("status.admission.clusterQueue").text();
  member.priority = workload.at("spec.priority").integer().value_or(0);
  member.is_suspended = workload.at("spec.active").text() == "false";
  member.is_finished = member.is("Finished");
  for (const Value& pods : workload.at("status.admission.podSetAssignments").items()) {
    merge(member.requests, read_resources(pods["resourceUsage"]), Merge::kAdd);
  }
  if (member.requests.empty()) {
    for (const Value& pods : workload.at("spec.podSets").items()) {
      merge(member.requests, times(requests_in(pods.at("template.spec")), pods["count"].integer().value_or(1)),
            Merge::kAdd);
    }
  }
  for (const Value& check : workload.at("status.admissionChecks").items()) {
    member.admission_checks.push_back({text_at(check, "name"), text_at(check, "state"), "", text_at(check, "message"),
                                       seconds_of(check["lastTransitionTime"])});
  }
}

}  // namespace

Seconds seconds_of(const Value& time) {
  std::tm parts{};
  return ::strptime(std::string(time.text()).c_str(), "%Y-%m-%dT%H:%M:%S", &parts) == nullptr ? 0 : ::timegm(&parts);
}

const Condition* Member::condition(std::string_view type) const {
  const auto found = std::ranges::find(conditions, type, &Condition::type);
  return found == conditions.end() ? nullptr : &*found;
}

bool Member::is_kueue_workload() const { return kind == &live::kueue_workload_kind(); }

std::string Member::title() const { return printable(fmt::format("{} {}", kind->name, name)); }

Member member_of(const Kind& kind, const Value& object) {
  const Value& metadata = object["metadata"];
  const Value& spec = object["spec"];
  const Value& status = object["status"];
  Member member{&kind,
                text_at(metadata, "namespace"),
                text_at(metadata, "name"),
                text_at(metadata, "uid"),
                seconds_of(metadata["creationTimestamp"]),
                phase_of(kind, object)};
  for (const Value& condition : status["conditions"].items()) {
    member.conditions.push_back({text_at(condition, "type"), text_at(condition, "status"), text_at(condition, "reason"),
                                 text_at(condition, "message"), seconds_of(condition["lastTransitionTime"])});
  }
  member.has_status = status.size() > 0;
  if (const std::optional<Status> shown = status_of(kind, object)) {
    member.is_refused = shown->state == usher::State::kRefused;
    // Some operators take a refused object up again once it is corrected. Others end it.
    const Condition* succeeded = member.condition("Succeeded");
    const bool is_final = member.is("Failed") || (succeeded != nullptr && succeeded->status == "False");
    member.has_failed = shown->state == usher::State::kFailed || (member.is_refused && is_final);
    member.is_finished = member.has_failed || shown->has_ended();
    member.is_suspended = shown->state == usher::State::kHeld;
    member.reason = shown->reason;
    member.message = shown->message;
  }
  member.has_run = shows_earlier_runs(member, status);
  member.is_being_deleted = metadata["deletionTimestamp"].is_set();
  member.is_scaled_to_zero = spec["replicas"].integer() == 0;
  member.has_schedule = spec["schedule"].is_set() || spec["schedules"].is_set();
  member.queue = metadata["labels"][keys::kKueueQueue].text();
  if (member.is_pod()) read_pod(object, member);
  if (member.is_kueue_workload()) read_kueue_workload(object, member);
  return member;
}

}  // namespace usher::inspect::stuck
