#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "workload/adapters/demands.h"
#include "workload/adapters/train_job.h"

namespace usher {
namespace {

// Marks a finding as one that follows from the runtime.
void rest_on_runtime(const Workload& workload, Finding& finding) {
  if (workload.template_source) finding.rests_on = {workload.template_source->name};
}

// The schema's checks have seen resourcesPerNode alone. This is about what it comes to beside the runtime's resources,
// which only Trainer 2.3 and later keep.
void check_merged_resources(const Workload& workload, const Owner& owner, const Value& merged, Report& report) {
  const Value& own = owner.object->at("spec.trainer.resourcesPerNode");
  constexpr std::size_t kMostResources = 64;
  for (const Value& request : merged["requests"].members()) {
    const std::string_view name = request.key();
    const Value& own_request = own["requests"][name];
    const Value& own_limit = own["limits"][name];
    if (request.index() == kMostResources) return;
    if (own_request.is_set() == own_limit.is_set()) continue;
    const auto asked = Quantity::parse(request.text());
    const auto limit = Quantity::parse(merged["limits"][name].text());
    const bool must_be_equal =
        name.starts_with("hugepages-") ||
        (name.find('/') != std::string_view::npos && name.find("kubernetes.io/") == std::string_view::npos);
    if (!asked || (must_be_equal ? asked == limit : !limit || asked <= limit)) continue;
    const Value& field = own_request.is_set() ? own_request : own_limit;
    const bool is_certain = own_request.is_set() && must_be_equal && owner.runtime->exists();
    Finding& finding = report.add(
        error_if(is_certain), field,
        limit ? fmt::format("merged with the runtime's resources, the request for {}, {}, is not {} its limit, {}",
                            quote(name), asked->text(), must_be_equal ? "equal to" : "within", limit->text())
              : fmt::format("a request for {} needs an equal limit{}", quote(name),
                            is_certain ? "" : ", unless the runtime has it"),
        {});
    if (is_certain) rest_on_runtime(workload, finding);
    const std::string_view other = own_request.is_set() ? "limits" : "requests";
    report.remedy(fmt::format("add {}: {{{}}}", other, entry_line(name, field.text())))
        .set(workload.path_of(own).child(other).child(name), field.text());
  }
}

void check_reserved_variables(const Workload& workload, const Owner& owner, Report& report) {
  constexpr auto kReserved = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"torch", "PET_NNODES PET_NPROC_PER_NODE PET_NODE_RANK PET_MASTER_ADDR PET_MASTER_PORT"},
      {"mpi",
       "OMPI_MCA_orte_default_hostfile OMPI_MCA_plm_rsh_args OMPI_MCA_orte_keep_fqdn_hostnames "
       "OMPI_MCA_orte_set_default_slots"},
  });
  for (const auto& [framework, names] : kReserved) {
    if (!(*owner.runtime)["mlPolicy"][framework].exists()) continue;
    for (const Value& variable : owner.object->at("spec.trainer.env").items()) {
      if (!contains(split(names, ' '), variable["name"].text())) continue;
      // Trainer 2.0 refuses only PyTorch's.
      forbid(error_if(framework == "torch"), variable,
             fmt::format("Trainer sets {} itself, and refuses a TrainJob that does", variable["name"].text()), report);
      rest_on_runtime(workload, report.findings().back());
    }
  }
}

void check_patch(const Workload& workload, const RuntimePatch& patch, const Value& jobs, Report& report) {
  const Value& job = item_named(jobs, patch.job_name->text());
  if (jobs.exists() && !job.exists() && patch.job_name->is_string()) {
    std::vector<std::string_view> names;
    for (const Value& one : jobs.items()) names.push_back(one["name"].text());
    rest_on_runtime(
        workload, report.error(*patch.job_name,
                               fmt::format("the runtime has no replicated job named {}", quote(patch.job_name->text())),
                               "write one of: " + list_of(names)));
    for (const std::string_view near : nearest_names(patch.job_name->text(), names, 1))
      report.write(*patch.job_name, near);
  }
  const Value& own = job.at("template.spec.template.spec");
  for (const Value& container : patch.pod_spec()["containers"].items()) {
    const std::string_view name = container["name"].text();
    if (own.exists() && container["name"].is_string() && !item_named(own["containers"], name).exists() &&
        !item_named(own["initContainers"], name).exists()) {
      std::vector<std::string_view> names;
      for (const Value& one : own["containers"].items()) names.push_back(one["name"].text());
      rest_on_runtime(workload, report.error(container["name"],
                                             fmt::format("the runtime's job {} has no container named {}",
                                                         quote(patch.job_name->text()), quote(name)),
                                             "write one of: " + list_of(names)));
    }
    if (container["env"].size() > 0 &&
        (name == kTrainerName || name == "dataset-initializer" || name == "model-initializer")) {
      report.error(container["env"], fmt::format("a patch cannot set variables in the container {}", quote(name)),
                   "move them to spec.trainer.env, or to the initializer's env");
    }
  }
}

void check_initializers(const Workload& workload, const Value& initializers, const Value& jobs, Report& report) {
  for (const Value& initializer : initializers.members()) {
    const Value& uri = initializer["storageUri"];
    if (!uri.string().empty() && uri.text().find("://") == std::string_view::npos) {
      report.warning(uri, fmt::format("the storageUri {} names no scheme, so nothing can fetch it", quote(uri.text())),
                     "start it as in hf:// or s3://");
    }
    const std::string job = fmt::format("{}-initializer", initializer.key());
    const bool is_known = initializer.key() == "dataset" || initializer.key() == "model";
    if (!jobs.exists() || !is_known || !initializer.is_object() || item_named(jobs, job).exists()) continue;
    rest_on_runtime(
        workload, report.error(initializer,
                               fmt::format("the runtime has no replicated job {}, which would fetch this", quote(job)),
                               "name a runtime that has one"));
  }
}

}  // namespace

void check_train_job(const Workload& workload, const Owner& owner, Report& report) {
  const Value& spec = (*owner.object)["spec"];
  const Value& jobs = owner.runtime->at("template.spec.replicatedJobs");
  for (const PodSet& pods : workload.pod_sets_of(owner)) {
    if (pods.runs_together)
      check_merged_resources(workload, owner, item_named((*pods.spec)["containers"], kTrainerName)["resources"],
                             report);
  }
  // A cluster's CRD may be newer, and know another manager.
  if (const Value& manager = spec["managedBy"]; manager.is_string() &&
                                                manager.text() != "trainer.kubeflow.org/trainjob-controller" &&
                                                manager.text() != "kueue.x-k8s.io/multikueue") {
    forbid(Severity::kWarning, manager, "Trainer takes only its own controller or MultiKueue as managedBy", report);
  }
  check_reserved_variables(workload, owner, report);
  check_initializers(workload, spec["initializer"], jobs, report);
  for (const RuntimePatch& patch : runtime_patches(*owner.object)) check_patch(workload, patch, jobs, report);
  for (const Value& patch : spec["runtimePatches"].items()) demand_domain(patch["manager"], report);
  demand_at_least(Severity::kError, spec["trainer"]["numNodes"], 0, report);
  demand_at_least(Severity::kError, spec["activeDeadlineSeconds"], 1, report);
}

}  // namespace usher
