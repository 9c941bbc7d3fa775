#include "validators/pod/containers.h"
#include "validators/pod/security_level.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// A value that a level allows, from a minor version of Kubernetes on.
struct Allowed {
  std::string_view value;
  std::int64_t since = 0;
};

constexpr auto kBaselineCapabilities = std::to_array<Allowed>({{"AUDIT_WRITE"},
                                                               {"CHOWN"},
                                                               {"DAC_OVERRIDE"},
                                                               {"FOWNER"},
                                                               {"FSETID"},
                                                               {"KILL"},
                                                               {"MKNOD"},
                                                               {"NET_BIND_SERVICE"},
                                                               {"SETFCAP"},
                                                               {"SETGID"},
                                                               {"SETPCAP"},
                                                               {"SETUID"},
                                                               {"SYS_CHROOT"}});
constexpr auto kSafeSysctls = std::to_array<Allowed>({{"kernel.shm_rmid_forced"},
                                                      {"net.ipv4.ip_local_port_range"},
                                                      {"net.ipv4.tcp_syncookies"},
                                                      {"net.ipv4.ping_group_range"},
                                                      {"net.ipv4.ip_unprivileged_port_start"},
                                                      {"net.ipv4.ip_local_reserved_ports", 27},
                                                      {"net.ipv4.tcp_keepalive_time", 29},
                                                      {"net.ipv4.tcp_fin_timeout", 29},
                                                      {"net.ipv4.tcp_keepalive_intvl", 29},
                                                      {"net.ipv4.tcp_keepalive_probes", 29},
                                                      {"net.ipv4.tcp_rmem", 32},
                                                      {"net.ipv4.tcp_wmem", 32},
                                                      {"net.ipv4.tcp_slow_start_after_idle", 37},
                                                      {"net.ipv4.tcp_notsent_lowat", 37}});
constexpr auto kSeLinuxTypes = std::to_array<Allowed>(
    {{""}, {"container_t"}, {"container_init_t"}, {"container_kvm_t"}, {"container_engine_t", 31}});
constexpr auto kRestrictedVolumeFields = std::to_array<Allowed>({{"name"},
                                                                 {"configMap"},
                                                                 {"csi"},
                                                                 {"downwardAPI"},
                                                                 {"emptyDir"},
                                                                 {"ephemeral"},
                                                                 {"image"},
                                                                 {"persistentVolumeClaim"},
                                                                 {"projected"},
                                                                 {"secret"}});

// What a pod template writes against the level. Another rule reports what it only leaves out.
class SecurityCheck {
 public:
  SecurityCheck(const Subject& subject, SecurityLevel level, const PodSet& pods, Report& report)
      : subject_(subject), level_(level), pods_(pods), spec_(*pods.spec), report_(report) {}

  void run() {
    for (const std::string_view key : {"hostNetwork", "hostPID", "hostIPC"}) {
      if (pods_.setting(key).is_true()) forbid(pods_.setting(key));
    }
    for (const Value& volume : spec_["volumes"].items()) check_volume(volume);
    for (const Value& entry : pods_.metadata.annotations.node->members()) {
      if (entry.key().starts_with("container.apparmor.security.beta.kubernetes.io/") && entry.text() == "unconfined")
        forbid(entry);
    }
    check_context(spec_["securityContext"]);
    for (const Value& sysctl : spec_["securityContext"]["sysctls"].items()) {
      if (!allows(kSafeSysctls, sysctl["name"].text())) forbid(sysctl, "the sysctl " + quote(sysctl["name"].text()));
    }
    for_each_container(spec_, [&](const Value& container) { check_container(container); });
  }

 private:
  bool allows(std::span<const Allowed> allowed, std::string_view value) const {
    return std::ranges::any_of(
        allowed, [&](const Allowed& one) { return one.value == value && one.since <= level_.minor_version; });
  }
  bool is_restricted_since(std::int64_t minor) const { return level_.is_restricted && level_.minor_version >= minor; }

  void refuse(const Value& field, const std::string& what) {
    report_
        .error(field, fmt::format("namespace {} enforces the Pod Security level {}, which forbids {}",
                                  quote(subject_.workload.namespace_name), level_.name(),
                                  what.empty() ? printable(fmt::format("{}: {}", field.key(), field.text())) : what))
        .rests_on = {subject_.name_of<Namespace>(subject_.workload.namespace_name)};
  }

  void forbid(const Value& field, const std::string& what = {}) {
    refuse(field, what);
    report_.remove(field);
    report_.remedy("ask an administrator for a namespace that allows it").needs_administrator();
  }

  void check_volume(const Value& volume) {
    for (const Value& source : volume.members()) {
      if (level_.is_restricted ? allows(kRestrictedVolumeFields, source.key()) : source.key() != "hostPath") continue;
      if (!source.is_set() || schema::type_named("Volume").field(source.key()) == nullptr) continue;
      refuse(source, fmt::format("a volume of type {}", source.key()));
      report_.remedy("use a claim for data that lasts, or an emptyDir for data that does not");
    }
  }

  // The fields that a pod's context and a container's share.
  void check_context(const Value& context) {
    if (!context.is_object()) return;
    if (const Value& host_process = context.at("windowsOptions.hostProcess"); host_process.is_true())
      forbid(host_process);
    for (const std::string_view key : {"seccompProfile", "appArmorProfile"}) {
      if (context[key]["type"].text() != "Unconfined" || (key == "seccompProfile" && level_.minor_version < 19))
        continue;
      refuse(context[key]["type"], fmt::format("an Unconfined {}", key));
      report_.write(context[key]["type"], "RuntimeDefault");
    }
    for (const Value& option : context["seLinuxOptions"].members()) {
      const bool is_allowed = option.key() == "type" ? allows(kSeLinuxTypes, option.text())
                                                     : option.key() == "level" || option.text().empty();
      if (!is_allowed) forbid(option, fmt::format("the SELinux {} {}", printable(option.key()), quote(option.text())));
    }
    // In a user namespace, later versions allow root and an unmasked /proc.
    if (spec_["hostUsers"].text() == "false") return;
    if (context["procMount"].text() == "Unmasked") forbid(context["procMount"]);
    if (level_.is_restricted && context["runAsNonRoot"].text() == "false") {
      refuse(context["runAsNonRoot"], {});
      report_.write_json(context["runAsNonRoot"], "true");
    }
    if (is_restricted_since(23) && context["runAsUser"].integer() == 0) forbid(context["runAsUser"]);
  }

  void check_container(const Value& container) {
    const Value& context = container["securityContext"];
    check_context(context);
    if (context["privileged"].is_true()) forbid(context["privileged"]);
    if (is_restricted_since(8) && context["allowPrivilegeEscalation"].is_true()) {
      refuse(context["allowPrivilegeEscalation"], {});
      report_.write_json(context["allowPrivilegeEscalation"], "false");
    }
    for (const Value& added : context["capabilities"]["add"].items()) {
      const bool is_allowed =
          is_restricted_since(22) ? added.text() == "NET_BIND_SERVICE" : allows(kBaselineCapabilities, added.text());
      if (!is_allowed) forbid(added, "the capability " + quote(added.text()));
    }
    for (const Value& port : container["ports"].items()) {
      if (port["hostPort"].integer().value_or(0) != 0) forbid(port["hostPort"]);
    }
    if (level_.minor_version < 34) return;
    for (const Value* handler : {&container["livenessProbe"], &container["readinessProbe"], &container["startupProbe"],
                                 &container["lifecycle"]["postStart"], &container["lifecycle"]["preStop"]}) {
      for (const Value& action : handler->members()) {
        if (action["host"].text().empty()) continue;
        forbid(action["host"], "a probe or hook that names a host");
        // "latest" is the cluster's own version, which may be older.
        if (level_.minor_version > 1000) report_.findings().back().severity = Severity::kWarning;
      }
    }
  }

  const Subject& subject_;
  SecurityLevel level_;
  const PodSet& pods_;
  const Value& spec_;
  Report& report_;
};

void check_pod_security(const Subject& subject, Report& report) {
  const std::optional<SecurityLevel> level = enforced_level(subject);
  if (level)
    for_each_pod_to_admit(subject, [&](const PodSet& pods) { SecurityCheck(subject, *level, pods, report).run(); });
}

}  // namespace

extern constinit const Rule kPodSecurityRule{
    .id = "pod/security",
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .summary = "The pods ask for something that the namespace's Pod Security level forbids.",
    .explanation =
        "Only the label `pod-security.kubernetes.io/enforce` counts, at its pinned version. usher cannot see the API "
        "server's own defaults and exemptions: where those exempt a user or a runtime, lower this rule in the policy.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
-  hostIPC: true
+  volumes: [{name: shm, emptyDir: {medium: Memory}}]
)",
                .cluster = R"(
apiVersion: v1
kind: Namespace
metadata:
  name: ml
  labels: {pod-security.kubernetes.io/enforce: baseline}
)"},
    .check = check_pod_security,
};

}  // namespace usher::validators
