// What ties the parts of one pod together.
#include <set>
#include <tuple>

#include "validators/pod/containers.h"
#include "validators/pod/validation/validation.h"

namespace usher::validators {
namespace {

void validate_host_ports(const Value& spec, const Validation& validation) {
  const bool on_host_network = spec["hostNetwork"].is_true();
  std::set<std::tuple<std::string_view, std::string_view, std::int64_t>> taken;
  for (const Value& container : spec["containers"].items()) {
    for (const Value& port : container["ports"].items()) {
      const auto inner = port["containerPort"].integer();
      const std::int64_t written = port["hostPort"].integer().value_or(0);
      const std::int64_t outer = written == 0 && on_host_network ? inner.value_or(0) : written;
      const std::string_view protocol = port["protocol"].text().empty() ? "TCP" : port["protocol"].text();
      if (on_host_network && inner && outer != *inner) {
        validation.refuse(port["hostPort"], "on the host's network, hostPort must equal containerPort");
        validation.report.write(port["hostPort"], *inner);
      } else if (outer != 0 && !taken.emplace(port["hostIP"].text(), protocol, outer).second) {
        validation.forbid(port, fmt::format("the pod takes the host's port {} twice", outer));
      }
    }
  }
}

void validate_claims(const Value& spec, const Validation& validation) {
  std::vector<std::string_view> names;
  for (const Value& claim : spec["resourceClaims"].items()) {
    names.push_back(claim["name"].text());
    validation.one_of(claim, "a resource claim", {"resourceClaimName", "resourceClaimTemplateName"});
  }
  std::ranges::sort(names);
  for_each_container(spec, [&](const Value& container) {
    for (const Value& claim : container["resources"]["claims"].items()) {
      if (!validation.refers_to(claim["name"], names, "resource claim"))
        validation.report.remedy("declare it under the pod's resourceClaims");
    }
  });
}

void validate_dns(const Value& spec, const Validation& validation) {
  const Value& config = spec["dnsConfig"];
  if (spec["dnsPolicy"].text() == "None" && config["nameservers"].size() == 0) {
    validation.forbid(spec["dnsPolicy"], "dnsPolicy None needs a dnsConfig with at least one of nameservers");
    validation.report.findings().back().is_about_omission = true;
  }
  for (const auto& [key, most] : {std::pair<std::string_view, std::size_t>{"nameservers", 3}, {"searches", 32}}) {
    if (config[key].size() > most)
      validation.refuse(config[key], fmt::format("a pod has at most {} {}", most, key), "remove the others");
  }
}

void validate_namespaces(const Value& spec, const Validation& validation) {
  if (spec["hostPID"].is_true() && spec["shareProcessNamespace"].is_true()) {
    validation.forbid(spec["shareProcessNamespace"], "a pod cannot have both hostPID and shareProcessNamespace");
  }
  for (const Value& sysctl : spec["securityContext"]["sysctls"].items()) {
    std::string name(sysctl["name"].text());
    std::ranges::replace(name, '/', '.');
    const bool is_of_ipc = name == "kernel.sem" || name.starts_with("kernel.shm") || name.starts_with("kernel.msg") ||
                           name.starts_with("fs.mqueue.");
    const Value& shared = name.starts_with("net.") ? spec["hostNetwork"] : spec[is_of_ipc ? "hostIPC" : ""];
    if (!shared.is_true()) continue;
    validation.forbid(sysctl, fmt::format("a pod with {} cannot set the sysctl {}, which would change the host",
                                          shared.key(), quote(sysctl["name"].text())));
  }
  const bool has_own_users = spec["hostUsers"].text() == "false";
  for (const std::string_view key : {"hostPID", "hostIPC"}) {
    if (has_own_users && spec[key].is_true())
      validation.forbid(spec[key], fmt::format("with hostUsers: false, a pod cannot have {}", key));
  }
}

void validate_container_in_pod(const Value& container, const Value& spec, const Validation& validation) {
  const std::int64_t grace = spec["terminationGracePeriodSeconds"].integer().value_or(30);
  for (const Value& hook : container["lifecycle"].members()) {
    if (hook["sleep"]["seconds"].integer().value_or(0) <= std::max<std::int64_t>(grace, 0)) continue;
    validation.refuse(
        hook["sleep"]["seconds"],
        fmt::format("a hook may sleep no longer than the pod's terminationGracePeriodSeconds, {}", grace));
    validation.report.write({spec, "terminationGracePeriodSeconds"}, *hook["sleep"]["seconds"].integer());
  }
  for (const Value& policy : container["resizePolicy"].items()) {
    if (policy["restartPolicy"].text() != "RestartContainer" || spec["restartPolicy"].text() != "Never") continue;
    validation.refuse(policy["restartPolicy"], "a pod that never restarts cannot restart a container to resize it");
    validation.report.write(policy["restartPolicy"], "NotRequired");
  }
}

void validate_pod_spec(const Value& spec, const Validation& validation) {
  validation.unique({&spec["containers"], &spec["initContainers"]}, "name", "container");
  validation.unique({&spec["volumes"]}, "name", "volume");
  validation.unique({&spec["resourceClaims"]}, "name", "resource claim");
  validation.unique({&spec["schedulingGates"]}, "name", "scheduling gate");
  validation.unique({&spec["securityContext"]["sysctls"]}, "name", "sysctl");
  if (validation.pods != nullptr &&
      validation.subject.workload.owner_of(*validation.pods).kind->validation != ValidatedWhen::kWithThePod) {
    report_mounts_without_volume(spec, validation, Severity::kError);
  }
  validate_host_ports(spec, validation);
  validate_claims(spec, validation);
  validate_dns(spec, validation);
  validate_namespaces(spec, validation);
  for_each_container(spec, [&](const Value& container) { validate_container_in_pod(container, spec, validation); });

  std::set<std::pair<std::string_view, std::string_view>> spread;
  for (const Value& constraint : spec["topologySpreadConstraints"].items()) {
    if (spread.emplace(constraint["topologyKey"].text(), constraint["whenUnsatisfiable"].text()).second) continue;
    validation.forbid(constraint, "two spread constraints have the same topologyKey and whenUnsatisfiable");
  }
  if (const Value& runtime = spec["runtimeClassName"]; runtime.is_string() && runtime.text().empty()) {
    validation.forbid(runtime, "runtimeClassName is empty, and no RuntimeClass has that name");
  }
  // A pod that was read from a cluster holds what the cluster added to it.
  if (validation.subject.workload.object->at("metadata.uid").is_set() && validation.subject.workload.kind->is_pod())
    return;
  if (spec["ephemeralContainers"].size() > 0)
    validation.forbid(spec["ephemeralContainers"], "ephemeral containers can only be added to a pod that runs");
  if (spec["overhead"].size() > 0 && !spec["runtimeClassName"].is_set())
    validation.forbid(spec["overhead"], "only a RuntimeClass may give a pod overhead");
  if (spec["priority"].integer().value_or(0) != 0 && spec["priorityClassName"].text().empty()) {
    validation.forbid(spec["priority"],
                      "only a PriorityClass may give a pod a priority: name one in priorityClassName");
  }
  if (spec["schedulingGates"].size() > 0 && !spec["nodeName"].text().empty()) {
    validation.forbid(spec["nodeName"], "a pod with schedulingGates cannot have a nodeName");
  }
}

constexpr auto kPodSpecChecks = std::to_array<TypeCheck>({{"PodSpec", validate_pod_spec}});

}  // namespace

std::span<const TypeCheck> pod_spec_checks() { return kPodSpecChecks; }

}  // namespace usher::validators
