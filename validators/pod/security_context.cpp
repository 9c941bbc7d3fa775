#include "validators/pod/containers.h"
#include "validators/pod/security_level.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// One thing that the level restricted wants in a container's securityContext.
struct SecurityDemand {
  std::string_view field;
  std::string_view json;
  std::int64_t since = 0;
  bool is_inherited = false;  // from the pod's securityContext
};

constexpr auto kSecurityDemands = std::to_array<SecurityDemand>({
    {"runAsNonRoot", "true", 0, true},
    {"seccompProfile.type", R"("RuntimeDefault")", 19, true},
    {"allowPrivilegeEscalation", "false", 8},
    {"capabilities.drop", R"(["ALL"])", 22},
});

bool meets(const SecurityDemand& demand, const Value& spec, const Value& container) {
  const Value& own = container["securityContext"].at(demand.field);
  if (own.is_array()) return std::ranges::any_of(own.items(), [](const Value& item) { return item.text() == "ALL"; });
  if (own.is_set() || (demand.is_inherited && spec["securityContext"].at(demand.field).is_set())) return true;
  return demand.field == "runAsNonRoot" ? spec["hostUsers"].text() == "false" : spec["os"]["name"].text() == "windows";
}

void check_security_context(const Subject& subject, Report& report) {
  const std::optional<SecurityLevel> level = enforced_level(subject);
  if (!level || !level->is_restricted) return;
  for_each_pod_to_admit(subject, [&](const PodSet& pods) {
    if (!pods.is_whole_template) return;
    for_each_container(*pods.spec, [&](const Value& container) {
      std::vector<std::string> lines;
      std::vector<FieldEdit> edits;
      for (const SecurityDemand& demand : kSecurityDemands) {
        if (demand.since > level->minor_version || meets(demand, *pods.spec, container)) continue;
        FieldPath path = subject.workload.path_of(container).child("securityContext");
        for (const std::string_view key : split(demand.field, '.')) path = std::move(path).child(key);
        edits.push_back({FieldEdit::Action::kSet, path, std::string(demand.json)});
        const std::size_t dot = demand.field.find('.');
        lines.push_back(dot == std::string_view::npos
                            ? fmt::format("{}: {}", demand.field, demand.json)
                            : fmt::format("{}: {{{}: {}}}", demand.field.substr(0, dot), path.last_key(), demand.json));
      }
      if (lines.empty()) return;
      const std::string entries = list_of(views_of(lines));
      report
          .warning(subject.workload.path_of(container).child("securityContext"),
                   fmt::format("namespace {} enforces the Pod Security level restricted, which wants more in the "
                               "securityContext of {}",
                               quote(subject.workload.namespace_name), name_container(container)))
          .cause = entries;
      report.remedy(fmt::format("add to its securityContext: {{{}}}", entries)).edits(std::move(edits));
    });
  });
}

}  // namespace

extern constinit const Rule kSecurityContextRule{
    .id = "pod/security-context",
    .severity = Severity::kWarning,
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .needs_whole_object = true,
    .yields_to_dry_run = true,
    .summary = "The namespace enforces the level restricted, and a container leaves out what that wants.",
    .explanation =
        "Many clusters have a webhook that adds a security context to each pod, so this is a warning. Where none does, "
        "raise it in the policy.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
   containers:
     - securityContext:
         allowPrivilegeEscalation: false
+        capabilities: {drop: [ALL]}
)",
                .cluster = R"(
apiVersion: v1
kind: Namespace
metadata:
  name: ml
  labels: {pod-security.kubernetes.io/enforce: restricted}
)"},
    .check = check_security_context,
};

}  // namespace usher::validators
