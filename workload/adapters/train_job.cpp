// A TrainJob has no pod template. It names a runtime that has them, and may lay patches over those. Its pod sets are
// the runtime's replicated jobs, put together as the controller does.
#include "workload/adapters/train_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <span>

#include "view/cluster_view.h"
#include "view/custom_resource_definition.h"
#include "view/training_runtime.h"
#include "workload/adapters/adapter.h"
#include "workload/adapters/demands.h"
#include "workload/draft.h"

namespace usher {
namespace {

// Kueue takes eight pod sets. Each one here costs a pass over the patches.
constexpr std::size_t kMostTrainJobs = 32;

const TrainingRuntime* find_runtime(const Description& description) {
  const Value& reference = description.object().at("spec.runtimeRef");
  const std::string_view group = reference["apiGroup"].text();
  if (!reference["name"].is_string() || (!group.empty() && group != TrainingRuntime::kCollection.group)) return nullptr;
  const auto find_as = [&]<class T>() -> const TrainingRuntime* {
    const std::string_view namespace_name = description.workload.namespace_name;
    description.workload.template_source = {object_name<T>(reference["name"].text(), namespace_name),
                                            &reference["name"]};
    return description.cluster.get<T>(namespace_name).find(reference["name"].text());
  };
  return reference["kind"].text() == TrainingRuntime::kCollection.kind ? find_as.operator()<TrainingRuntime>()
                                                                       : find_as.operator()<ClusterTrainingRuntime>();
}

// Up to Trainer 2.2, resourcesPerNode takes the place of the container's resources. Later releases merge the two, key
// by key. A field that came with 2.3 tells them apart, and the newer is assumed where the CRD is not known.
bool merges_resources(const Description& description) {
  const Value& object = description.object();
  if (object.at("spec.podTemplateOverrides").is_set() || object.at("spec.podSpecOverrides").is_set()) return false;
  const auto* definition = description.cluster.get<CustomResourceDefinition>().find("trainjobs.trainer.kubeflow.org");
  const auto* version = definition == nullptr ? nullptr : definition->find(object["apiVersion"].text());
  const schema::Type* type = version == nullptr ? nullptr : version->type;
  for (const std::string_view key :
       {"spec", "runtimePatches", "trainingRuntimeSpec", "template", "spec", "replicatedJobs", "template", "spec",
        "template", "spec", "terminationGracePeriodSeconds"}) {
    if (type == nullptr || type->shape != schema::Shape::kObject || type->takes_any_field) return true;
    const schema::Field* field = type->field(key);
    if (field == nullptr) return type->source != schema::Source::kCluster;
    type = field->type->shape == schema::Shape::kList ? field->type->element : field->type;
  }
  return true;
}

// Which of a runtime's replicated jobs a TrainJob sizes, and to what. The runtime is absent if it is not known.
class TrainJobSizes {
 public:
  explicit TrainJobSizes(const Owner& owner)
      : nodes_(owner.object->at("spec.trainer.numNodes")), runtime_(*owner.runtime) {
    for (const Value& job : jobs().items()) {
      const Value& step = job.at("template.metadata.labels")["trainer.kubeflow.org/trainjob-ancestor-step"];
      if (step.text() == "trainer") trainer_ = job["name"].text();
    }
  }

  const Value& jobs() const { return runtime_.at("template.spec.replicatedJobs"); }
  bool launcher_is_a_node() const { return runtime_.at("mlPolicy.mpi.runLauncherAsNode").is_true(); }
  // Under MPI, the job that counts as the trainer is the launcher, and numNodes sizes the other.
  std::string_view job_of_nodes() const { return runtime_.at("mlPolicy.mpi").exists() ? kTrainerName : trainer_; }
  bool takes_resources(std::string_view name) const {
    return name == trainer_ || (name == kTrainerName && launcher_is_a_node());
  }

  Count count_of(std::string_view name) const {
    if (name == job_of_nodes() && nodes_.is_set()) {
      const Count count = count_in(nodes_, 1);
      return count && launcher_is_a_node() ? std::max<std::int64_t>(*count - 1, 1) : count;
    }
    const Value& job = item_named(jobs(), name);
    if (!job.exists()) return std::nullopt;
    return count_in(name == trainer_ ? runtime_.at("mlPolicy.numNodes") : job.at("template.spec.parallelism"), 1);
  }

 private:
  const Value& nodes_;
  const Value& runtime_;
  std::string_view trainer_ = kTrainerName;
};

void add_node_resources(const Description& description, const Value& job, Draft& pod_spec) {
  const Value& resources = description.object().at("spec.trainer.resourcesPerNode");
  const bool has_container = item_named(job.at("template.spec.template.spec.containers"), kTrainerName).exists();
  if (resources.size() == 0 || !resources.is_object() || (job.exists() && !has_container)) return;
  if (has_container && !merges_resources(description)) {
    for (Draft& own : pod_spec.find("containers")->children()) {
      if (own.text_at("name") == kTrainerName) own.erase("resources");
    }
  }
  Draft container({}, Type::kObject, resources);
  container.set({"name", Type::kString, resources, kTrainerName});
  container.set({"resources", resources});
  Draft containers("containers", Type::kArray, resources);
  containers.children().push_back(std::move(container));
  Draft part("spec", Type::kObject, resources);
  part.set(std::move(containers));
  pod_spec.merge(std::move(part), true);
}

void add_replicated_job(const Description& description, const TrainJobSizes& sizes,
                        std::span<const RuntimePatch> patches, std::string_view name) {
  const Value& spec = description.object()["spec"];
  const Value& job = item_named(sizes.jobs(), name);
  const bool trains = sizes.takes_resources(name) || name == sizes.job_of_nodes();
  const Value& role = trains && spec["trainer"].is_object() ? spec["trainer"] : spec["runtimeRef"];
  Draft metadata("metadata", Type::kObject, role);
  Draft pod_spec("spec", Type::kObject, role);
  const auto lay_over = [](Draft& target, const Value& part) {
    if (part.is_object()) target.merge({target.key(), part}, true);
  };
  lay_over(pod_spec, job.at("template.spec.template.spec"));
  const RuntimePatch* last = nullptr;
  for (const RuntimePatch& patch : patches) {
    if (patch.job_name->text() != name || !patch.pod_template->is_object()) continue;
    lay_over(metadata, (*patch.pod_template)["metadata"]);
    lay_over(pod_spec, patch.pod_spec());
    last = &patch;
  }
  if (sizes.takes_resources(name)) add_node_resources(description, job, pod_spec);

  // The last patch wins, so that is where a change has to be written.
  const Value& written = last != nullptr ? *last->pod_template : role;
  if (last != nullptr) {
    metadata.blame(written["metadata"].exists() ? written["metadata"] : written);
    pod_spec.blame(last->pod_spec().exists() ? last->pod_spec() : written);
  }
  Draft pod({}, Type::kObject, written);
  pod.set(std::move(metadata));
  pod.set(std::move(pod_spec));
  Workload& workload = description.workload;
  if (workload.merged == nullptr) workload.merged = std::make_shared<Document>();
  PodSet& pods = workload.pod_sets.emplace_back(from_template(pod.write_to(*workload.merged, nullptr)));
  pods.name = name;
  pods.site = &description.owner.kind->sites.front();
  pods.role = &role;
  pods.pod_template = &written;
  for (StringMap* map : {&pods.metadata.labels, &pods.metadata.annotations, &pods.node_selector}) {
    map->home = &written;
    map->home_keys = last != nullptr && last->is_flat() ? "" : map->via;
  }
  if (last != nullptr && written.key() == "template")
    pods.job_metadata = metadata_in(*written.parent()->parent(), "metadata", Metadata::Level::kJobTemplate);
  pods.count = pods.least_admitted = sizes.count_of(name);
  pods.runs_together = trains;
  pods.is_implied = &written == &spec["runtimeRef"];
  pods.is_whole_template = pods.patchable = false;
  // Plugins add labels, and of a runtime's pods usher keeps only what decides where they fit.
  pods.unknown = {.requests = !job.exists(), .tolerations = !job.exists(), .metadata = true};
}

void describe_train_job(const Description& description) {
  Workload& workload = description.workload;
  // The sites have found the patches. What these say of a Job is checked where it stands.
  for (const PodSet& patch : description.pod_sets()) {
    if (patch.pod_template != patch.role)
      workload.inner_metadata.push_back(
          metadata_in((*patch.role)["template"], "metadata", Metadata::Level::kJobTemplate));
  }
  workload.pod_sets.resize(description.owner.first_pod_set);

  const TrainingRuntime* runtime = find_runtime(description);
  if (runtime != nullptr) description.owner.runtime = &runtime->spec.root();
  const TrainJobSizes sizes(description.owner);
  const std::vector<RuntimePatch> patches = runtime_patches(description.object());
  std::vector<std::string_view> names;
  const auto add = [&](std::string_view name) {
    if (name.empty() || names.size() == kMostTrainJobs || contains(names, name)) return;
    names.push_back(name);
    add_replicated_job(description, sizes, patches, name);
  };
  for (const Value& job : sizes.jobs().items()) add(job["name"].text());
  if (runtime != nullptr) return;
  if (description.object().at("spec.trainer").is_object()) add(kTrainerName);
  for (const RuntimePatch& patch : patches) add(patch.job_name->text());
}

std::optional<Resize> resize_train_job(const Workload& workload, const PodSet& pods, std::int64_t most) {
  const Owner& owner = workload.owner_of(pods);
  const TrainJobSizes sizes(owner);
  if (pods.name != sizes.job_of_nodes()) return std::nullopt;
  const FieldPath path = workload.path_of((*owner.object)["spec"]).child("trainer").child("numNodes");
  return Resize{most, {{FieldEdit::Action::kSet, path, std::to_string(most + (sizes.launcher_is_a_node() ? 1 : 0))}}};
}

// The controller makes a JobSet of the same name.
NameRules train_job_names(const Owner& owner, std::size_t /*name_length*/) {
  const TrainJobSizes sizes(owner);
  NameRules rules{{{"its name", ""}}, true};
  const auto add = [&](std::string_view job, bool certain) {
    const std::int64_t last = std::max<std::int64_t>(sizes.count_of(job).value_or(1), 1) - 1;
    rules.derived.push_back(
        {.what = "the name of its last pod", .suffix = fmt::format("-{}-0-{}-xxxxx", job, last), .certain = certain});
  };
  for (const Value& job : sizes.jobs().items()) {
    if (job.index() < kMostTrainJobs) add(job["name"].text(), true);
  }
  if (!owner.runtime->exists()) add(kTrainerName, false);
  return rules;
}

}  // namespace

std::vector<RuntimePatch> runtime_patches(const Value& train_job) {
  const Value& spec = train_job["spec"];
  std::vector<RuntimePatch> patches;
  for (const std::string_view list : {"podSpecOverrides", "podTemplateOverrides"}) {
    for (const Value& patch : spec[list].items()) {
      for (const Value& target : patch["targetJobs"].items()) {
        if (target.index() < kMostTrainJobs) patches.push_back({&target["name"], &patch});
      }
    }
  }
  for (const Value& patch : spec["runtimePatches"].items()) {
    for (const Value& job : patch.at("trainingRuntimeSpec.template.spec.replicatedJobs").items()) {
      patches.push_back({&job["name"], &job.at("template.spec.template")});
    }
  }
  // Each patch is merged into all that came before it.
  constexpr std::size_t kMostPatches = 256;
  patches.resize(std::min(patches.size(), kMostPatches));
  return patches;
}

const Adapter kTrainJobAdapter{.describe = describe_train_job,
                               .names = train_job_names,
                               .resize = resize_train_job,
                               .check_operator = check_train_job};

}  // namespace usher
