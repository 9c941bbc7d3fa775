// PyTorchJob, TFJob, JAXJob, XGBoostJob, PaddleJob and MPIJob.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/keys.h"
#include "workload/adapters/adapter.h"

namespace usher {
namespace {

struct Framework {
  std::string_view field;      // of the spec, which holds the roles
  std::string_view container;  // that each role must have
  std::string_view roles;      // all that the operator knows; empty where any name will do
  std::string_view single;     // the role that has exactly one pod
  bool needs_single = false;
};

constexpr auto kFrameworks = std::to_array<Framework>({
    {"pytorchReplicaSpecs", "pytorch", "Master Worker", "Master"},
    {"tfReplicaSpecs", "tensorflow"},
    {"jaxReplicaSpecs", "jax", "Worker"},
    {"xgbReplicaSpecs", "xgboost", "Master Worker", "Master", true},
    {"paddleReplicaSpecs", "paddle", "Master Worker"},
    {"mpiReplicaSpecs", "", "Launcher Worker", "Launcher", true},
});

// Null for a policy's kind that keeps its roles under another name.
const Framework* framework_of(const Kind& kind) {
  const auto* found = std::ranges::find_if(kFrameworks, [&](const Framework& framework) {
    return kind.sites.front().role.find(framework.field) != std::string::npos;
  });
  return found == kFrameworks.end() ? nullptr : found;
}

bool is_mpi(const Kind& kind) { return framework_of(kind) == &kFrameworks.back(); }

void describe_kubeflow_job(const Description& description) {
  const Value& object = description.object();
  const Value& policy = object.at("spec.runPolicy.schedulingPolicy");
  Owner& owner = description.owner;
  owner.volcano_queue = &first_given({&policy["queue"], &object.at("metadata.annotations")[keys::kVolcanoQueue]});
  owner.gang = {&policy["minAvailable"], &policy["minResources"], true};
  // Kueue knows only the MPIJob of v2beta1.
  owner.ignored_by_kueue = is_mpi(*owner.kind) && object["apiVersion"].text() == "kubeflow.org/v1";
  static constexpr auto kOverwritten = std::to_array<std::string_view>({"restartPolicy"});
  for (PodSet& pods : description.pod_sets()) {
    pods.overwritten = kOverwritten;
    // An elastic job starts with the workers that there are, and TensorFlow's evaluator runs when it can.
    if (object.at("spec.elasticPolicy").is_set() || pods.name == "Evaluator") pods.runs_together = false;
    if (is_mpi(*owner.kind)) pods.added_volumes = {"mpi-job-config", "ssh-auth", "mpi-job-kubectl"};
  }
}

NameRules kubeflow_names(const Owner& owner, std::size_t /*name_length*/) {
  if (!is_mpi(*owner.kind)) return {{{"its name", ""}}, true};
  const Value& workers = owner.object->at("spec.mpiReplicaSpecs.Worker.replicas");
  return {{{"its last worker's hostname", "-worker-" + last_index(workers)}}, true};
}

void check_role(const Framework& framework, std::string_view kind, const Value& role, Report& report) {
  const std::vector<std::string_view> known = split(framework.roles, ' ');
  // The operators correct a role's case themselves.
  const auto is_it = [&](std::string_view name) { return lower(name) == lower(role.key()); };
  if (!framework.roles.empty() && std::ranges::none_of(known, is_it)) {
    report
        .error(role, fmt::format("the kind {} has no role {}", kind, quote(role.key())),
               "write one of: " + list_of(known))
        .at_key = true;
    for (const std::string_view near : nearest_names(role.key(), known, 1)) {
      report.remedy(fmt::format("name it {}", near)).rename(role, near);
    }
  }
  if (role.key() == framework.single && role["replicas"].integer().value_or(1) != 1) {
    report.error(role["replicas"], fmt::format("each {} has exactly one {}", kind, role.key()));
    report.write(role["replicas"], 1);
  }
  const Value& containers = role.at("template.spec.containers");
  const auto is_main = [&](const Value& container) { return container["name"].text() == framework.container; };
  if (framework.container.empty() || !containers.is_array() || containers.size() == 0 ||
      std::ranges::any_of(containers.items(), is_main)) {
    return;
  }
  const Value& first = *containers.items().begin();
  report
      .error(first["name"].exists() ? first["name"] : first,
             fmt::format("the operator needs a container named \"{}\" in each role, and {} has none",
                         framework.container, quote(role.key())))
      .cause = "container";
  report.write({first, "name"}, framework.container);
}

// The MPI operator, which serves v2beta1, gives its objections only in an event.
void check_mpi_roles(const Workload& workload, const Value& roles, Report& report) {
  for (const Value& role : roles.members()) {
    const Value& policy = role["restartPolicy"];
    if (policy.string().empty() || policy.text() == "Never" || policy.text() == "OnFailure") continue;
    report.error(policy, fmt::format("the MPI operator takes the restartPolicy Never or OnFailure, and not {}",
                                     quote(policy.text())));
    for (const std::string_view choice : {"OnFailure", "Never"}) report.write(policy, choice);
  }
  const Value& worker = roles["Worker"];
  if (!worker.is_object() || (worker["replicas"].is_set() && worker["replicas"].integer().value_or(1) > 0)) return;
  const FieldPath path = workload.path_of(worker).child("replicas");
  report.error(path, "the MPI operator needs a Worker's replicas to be 1 or more, and their default is 0");
  report.write(path, 1);
}

void check_kubeflow_job(const Workload& workload, const Owner& owner, Report& report) {
  if (framework_of(*owner.kind) == nullptr) return;
  const Framework& framework = *framework_of(*owner.kind);
  const std::string_view kind = owner.kind->name;
  const Value& spec = (*owner.object)["spec"];
  const std::string_view field = framework.field;
  const Value& roles = spec[field];
  if (!roles.is_set() && spec.is_object()) {
    const Value& retired = spec["replicaSpecs"];
    report.error(
        retired.exists() ? workload.path_of(retired) : workload.path_of(spec).child(field),
        fmt::format("the {} has no {}, so it makes no pods{}", kind, field,
                    retired.exists() ? ": the operator no longer reads replicaSpecs" : ""),
        fmt::format("write each role under its name, as in\n{}:\n  Worker: {{replicas: 2, template: ...}}", field));
  }
  for (const Value& role : roles.members()) check_role(framework, kind, role, report);
  if (is_mpi(*owner.kind) && (*owner.object)["apiVersion"].text().ends_with("/v2beta1"))
    check_mpi_roles(workload, roles, report);
  const auto is_single = [&](const Value& role) { return lower(role.key()) == lower(framework.single); };
  if (framework.needs_single && roles.size() > 0 && roles.is_object() &&
      std::ranges::none_of(roles.members(), is_single)) {
    report.error(workload.path_of(roles).child(framework.single),
                 fmt::format("the {} needs the role {}", kind, framework.single),
                 fmt::format("add it beside the others:\n{}: {{replicas: 1, template: ...}}", framework.single));
  }
}

}  // namespace

const Adapter kKubeflowAdapter{
    .describe = describe_kubeflow_job, .names = kubeflow_names, .check_operator = check_kubeflow_job};

}  // namespace usher
