// Containers, with their variables, probes and security contexts.
#include <set>

#include "base/names.h"
#include "validators/pod/containers.h"
#include "validators/pod/validation/validation.h"

namespace usher::validators {
namespace {

void validate_probes(const Value& container, const Validation& validation) {
  const bool runs_to_its_end =
      container.parent()->key() == "initContainers" && container["restartPolicy"].text() != "Always";
  for (const Value& field : container.members()) {
    if (!field.is_object() || (!field.key().ends_with("Probe") && field.key() != "lifecycle")) continue;
    if (runs_to_its_end) {
      validation.forbid(field,
                        fmt::format("an init container may have {} only if it is a sidecar", quote(field.key())));
      validation.report.remedy("make it a sidecar, with restartPolicy: Always")
          .set({container, "restartPolicy"}, "Always");
    } else if (field.key() == "readinessProbe" && field["terminationGracePeriodSeconds"].is_set()) {
      validation.forbid(field["terminationGracePeriodSeconds"],
                        "a readiness probe ends no container, so it has no grace period");
    } else if (field.key() != "readinessProbe" && field["successThreshold"].integer() > 1) {
      validation.refuse(field["successThreshold"], "only a readiness probe may have a successThreshold above 1");
      validation.report.write(field["successThreshold"], 1);
    }
  }
}

void validate_container(const Value& container, const Validation& validation) {
  validation.unique({&container["ports"]}, "name", "port");
  validation.unique({&container["volumeMounts"]}, "mountPath", "mount");
  validation.unique({&container["resizePolicy"]}, "resourceName", "resize rule");
  // A Job takes a repeated variable, and the last one wins. JobSet's CRD keys the list by name.
  if (validation.subject.workload.kind->validation == ValidatedWhen::kWithItsChild &&
      validation.subject.door == Door::kFile) {
    validation.unique({&container["env"]}, "name", "variable");
    std::set<std::pair<std::string_view, bool>> ports;
    for (const Value& port : container["ports"].items()) {
      const std::string_view protocol = port["protocol"].text();
      if (protocol == "SCTP" || ports.emplace(port["containerPort"].text(), protocol == "UDP").second) continue;
      validation.forbid(port, fmt::format("a Job may list the port {} twice, but a {}'s CRD may not",
                                          quote(port["containerPort"].text()), validation.subject.workload.kind->name));
    }
  }
  validate_probes(container, validation);
  for (const Value& mount : container["volumeMounts"].items()) {
    if (mount["mountPropagation"].text() == "Bidirectional" && !container["securityContext"]["privileged"].is_true()) {
      validation.forbid(mount["mountPropagation"],
                        "only a privileged container may have Bidirectional mount propagation");
    }
  }
}

void validate_variable(const Value& variable, const Validation& validation) {
  if (!variable["valueFrom"].is_set() || variable["value"].text().empty()) return;
  validation.forbid(variable["value"],
                    fmt::format("the variable {} has both value and valueFrom", quote(variable["name"].text())));
}

void validate_field_path(const Value& selector, const Validation& validation) {
  constexpr auto kForVariables = std::to_array<std::string_view>(
      {"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
       "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"});
  constexpr auto kForFiles = std::to_array<std::string_view>(
      {"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"});
  const Value& field = selector["fieldPath"];
  const std::string_view path = field.string();
  const bool for_variable = selector.parent()->key() == "valueFrom";
  const auto known = for_variable ? std::span<const std::string_view>(kForVariables) : kForFiles;
  if (path.empty() || contains(known, path) || (for_variable && path == "spec.host")) return;
  for (const std::string_view map : {"metadata.labels['", "metadata.annotations['"}) {
    if (!path.starts_with(map) || !path.ends_with("']") || path.size() < map.size() + 2) continue;
    const std::string_view key = path.substr(map.size(), path.size() - map.size() - 2);
    if ((map == "metadata.labels['" ? label_key_error(key) : annotation_key_error(key)).empty()) return;
  }
  validation.refuse(
      field, fmt::format("the downward API does not give {} to a {}", quote(path), for_variable ? "variable" : "file"));
  for (const std::string_view near : nearest_names(path, known, 1)) validation.report.write(field, near);
  validation.report.remedy(fmt::format("write metadata.labels['KEY'], metadata.annotations['KEY'] or one of: {}",
                                       list_of(known, known.size())));
}

void validate_resource_field(const Value& selector, const Validation& validation) {
  constexpr auto kKnown =
      std::to_array<std::string_view>({"limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu",
                                       "requests.memory", "requests.ephemeral-storage"});
  constexpr auto kByteDivisors = std::to_array<std::string_view>(
      {"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"});
  const std::string_view resource = selector["resource"].string();
  if (!resource.empty() && !contains(kKnown, resource) && !resource.starts_with("limits.hugepages-") &&
      !resource.starts_with("requests.hugepages-")) {
    validation.refuse(selector["resource"], fmt::format("the downward API does not give {}", quote(resource)),
                      "write one of: " + list_of(kKnown));
  }
  if (selector.parent()->key() != "valueFrom" && selector["containerName"].text().empty()) {
    validation.demand(selector, "containerName", "in a volume, a resourceFieldRef must name its container",
                      "add \"containerName:\" with its value");
  }
  const auto divisor = Quantity::parse(selector["divisor"].text());
  const auto is_it = [&](std::string_view text) { return Quantity::parse(text) == divisor; };
  const bool for_cpu = resource.ends_with(".cpu");
  if (!divisor || divisor->is_zero() ||
      (for_cpu ? is_it("1") || is_it("1m") : std::ranges::any_of(kByteDivisors, is_it)))
    return;
  validation.refuse(selector["divisor"], for_cpu ? "the divisor for cpu is 1 or 1m"
                                                 : "the divisor for bytes is one unit, such as 1, 1M or 1Mi");
  validation.report.write(selector["divisor"], for_cpu ? "1m" : "1Mi");
}

void validate_security_context(const Value& context, const Validation& validation) {
  const Value& escalation = context["allowPrivilegeEscalation"];
  const bool is_administrator = std::ranges::any_of(context["capabilities"]["add"].items(),
                                                    [](const Value& added) { return added.text() == "CAP_SYS_ADMIN"; });
  if (escalation.text() == "false" && (context["privileged"].is_true() || is_administrator)) {
    validation.forbid(escalation, fmt::format("a container {} cannot forbid privilege escalation",
                                              is_administrator ? "with CAP_SYS_ADMIN" : "that is privileged"));
  }
}

void validate_profile(const Value& profile, const Validation& validation) {
  const Value& file = profile["localhostProfile"];
  if (profile["type"].text() == "Localhost" && !file.is_set()) {
    validation.demand(profile, "localhostProfile", "a profile of type Localhost needs localhostProfile");
    validation.report.write(profile["type"], "RuntimeDefault");
  } else if (profile["type"].text() != "Localhost" && file.is_set()) {
    validation.forbid(file, "only a profile of type Localhost has localhostProfile");
  }
}

void validate_named(const Value& reference, const Validation& validation) {
  const std::string_view key =
      reference.key() == "secret" && reference.parent()->parent()->key() != "sources" ? "secretName" : "name";
  if (!reference[key].text().empty()) return;
  validation.demand(reference, key, fmt::format("{} needs \"{}\"", quote(reference.key()), key),
                    fmt::format("add \"{}:\" with its value", key));
}

constexpr auto kContainerChecks = std::to_array<TypeCheck>({
    {"Container", validate_container},
    {"EnvVar", validate_variable},
    {"EnvVarSource",
     [](const Value& value, const Validation& validation) {
       validation.one_of(value, "valueFrom",
                         {"fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"});
     }},
    {"EnvFromSource",
     [](const Value& value, const Validation& validation) {
       validation.one_of(value, "an item of envFrom", {"configMapRef", "secretRef"});
     }},
    {"ObjectFieldSelector", validate_field_path},
    {"ResourceFieldSelector", validate_resource_field},
    {"Probe",
     [](const Value& value, const Validation& validation) {
       validation.one_of(value, "a probe", {"exec", "httpGet", "tcpSocket", "grpc"});
     }},
    {"LifecycleHandler",
     [](const Value& value, const Validation& validation) {
       validation.one_of(value, "a hook", {"exec", "httpGet", "tcpSocket", "sleep"});
     }},
    {"ExecAction",
     [](const Value& value, const Validation& validation) {
       if (value["command"].size() == 0 && !value["command"].is_string())
         validation.demand(value, "command", "exec needs a command", "add \"command:\" with a list");
     }},
    {"SecurityContext", validate_security_context},
    {"SeccompProfile", validate_profile},
    {"AppArmorProfile", validate_profile},
    {"ConfigMapEnvSource", validate_named},
    {"ConfigMapKeySelector", validate_named},
    {"ConfigMapProjection", validate_named},
    {"ConfigMapVolumeSource", validate_named},
    {"PodDNSConfigOption", validate_named},
    {"SecretEnvSource", validate_named},
    {"SecretKeySelector", validate_named},
    {"SecretProjection", validate_named},
    {"SecretVolumeSource", validate_named},
});

}  // namespace

std::span<const TypeCheck> container_checks() { return kContainerChecks; }

}  // namespace usher::validators
