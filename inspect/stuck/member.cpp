#include <fmt/format.h>

#include <ctime>

#include "inspect/live/find_object.h"
#include "inspect/live/stored.h"
#include "inspect/stuck/inventory.h"
#include "workload/pod_requests.h"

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

void read_pod(const Value& pod, Member& member) {
  const Value& spec = pod["spec"];
  member.requests = requests_in(spec);
  member.node = spec["nodeName"].text();
  member.scheduler = spec["schedulerName"].text();
  for (const Value& gate : spec["schedulingGates"].items()) member.gates.emplace_back(gate["name"].text());
  for (const Value& volume : spec["volumes"].items()) {
    if (volume["persistentVolumeClaim"].is_set())
      member.claims.push_back(text_at(volume, "persistentVolumeClaim.claimName"));
    if (volume["ephemeral"].is_set()) member.claims.push_back(fmt::format("{}-{}", member.name, volume["name"].text()));
  }
  for (const std::string_view list : {"initContainerStatuses", "containerStatuses"}) {
    for (const Value& status : pod["status"][list].items()) {
      const Value& state = status["state"];
      if (state["running"].exists()) continue;
      member.containers.push_back(
          {text_at(status, "name"), text_at(status, "image"), text_at(state, "waiting.reason"),
           text_at(state, "waiting.message"),
           exit_of(state["terminated"].exists() ? state["terminated"] : status.at("lastState.terminated"))});
    }
  }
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
  Member member{&kind, text_at(metadata, "namespace"), text_at(metadata, "name"), text_at(metadata, "uid"),
                seconds_of(metadata["creationTimestamp"])};
  member.phase = object.at("status.phase").text();
  member.is_finished = live::is_finished(object);
  member.has_failed = live::has_failed(object);
  member.is_suspended = object.at("spec.suspend").is_true() || object.at("spec.runPolicy.suspend").is_true();
  member.is_being_deleted = metadata["deletionTimestamp"].is_set();
  member.queue = metadata["labels"][keys::kKueueQueue].text();
  for (const Value& condition : object.at("status.conditions").items()) {
    member.conditions.push_back({text_at(condition, "type"), text_at(condition, "status"), text_at(condition, "reason"),
                                 text_at(condition, "message"), seconds_of(condition["lastTransitionTime"])});
  }
  if (member.is_pod()) read_pod(object, member);
  if (member.is_kueue_workload()) read_kueue_workload(object, member);
  return member;
}

}  // namespace usher::inspect::stuck
