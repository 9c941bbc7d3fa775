// A TrainJob has no pod template. It names a runtime that has them, and may lay patches over those.
#include <algorithm>

#include "view/cluster_view.h"
#include "view/training_runtime.h"
#include "workload/adapters/adapter.h"
#include "workload/pod_requests.h"

namespace usher {
namespace {

// The replicated job that trains, and its main container.
constexpr std::string_view kTrainer = "node";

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

const Value& trainer_pod_spec(const TrainingRuntime* runtime) {
  for (const Value& job :
       (runtime == nullptr ? Value::absent() : runtime->spec.root()).at("template.spec.replicatedJobs").items()) {
    if (job["name"].text() == kTrainer) return job.at("template.spec.template.spec");
  }
  return Value::absent();
}

// The trainer and the patches for its job describe one pod set. The one with the most annotations stands for it.
PodSet* trainer_pod_set(const Description& description) {
  PodSet* counted = nullptr;
  for (PodSet& pods : description.pod_sets()) {
    if (pods.pod_template != pods.role) {
      pods.job_metadata = metadata_in((*pods.role)["template"], "metadata", Metadata::Level::kJobTemplate);
      description.workload.inner_metadata.push_back(pods.job_metadata);
    }
    pods.least_admitted.reset();
    pods.runs_together = false;
    if (pods.name != kTrainer) continue;
    pods.count = count_in(description.object().at("spec.trainer.numNodes"), std::nullopt);
    if (counted == nullptr || pods.metadata.annotations.node->size() >= counted->metadata.annotations.node->size())
      counted = &pods;
  }
  return counted;
}

void describe_train_job(const Description& description) {
  const Value& spec = description.object()["spec"];
  const TrainingRuntime* runtime = find_runtime(description);
  const Value& pod_spec = trainer_pod_spec(runtime);
  PodSet* pods = trainer_pod_set(description);
  if (pods == nullptr && !pod_spec.exists()) return;
  if (pods == nullptr) pods = &description.add_implied(kTrainer, spec["runtimeRef"]);

  const Value& per_node = spec.at("trainer.resourcesPerNode");
  pods->kueue_requests = container_requests(per_node);
  if (pod_spec.exists()) {
    pods->kueue_requests = pod_total(pod_spec["initContainers"], pod_spec["containers"], [&](const Value& resources) {
      const bool is_replaced =
          per_node.is_set() && (!resources.exists() || (*resources.parent())["name"].text() == kTrainer);
      return is_replaced ? Resources() : container_requests(resources);
    });
    merge(*pods->kueue_requests, container_requests(per_node), Merge::kAdd);
    pods->count = count_in(spec.at("trainer.numNodes"), count_in(runtime->spec.root().at("mlPolicy.numNodes"), 1));
    if (spec["runtimePatches"].size() == 0 && spec["podTemplateOverrides"].size() == 0) {
      pods->spec = &pod_spec;
      add_scheduling(*pods, pod_spec);
      pods->unknown = {.metadata = true};
    }
  }
  pods->scheduler_requests = pods->kueue_requests;
  pods->least_admitted = pods->count;
  pods->runs_together = true;
}

std::optional<Resize> resize_train_job(const Workload& workload, const PodSet& pods, std::int64_t most) {
  const FieldPath trainer = workload.path_of((*workload.owner_of(pods).object)["spec"]).child("trainer");
  return Resize{most, {{FieldEdit::Action::kSet, trainer.child("numNodes"), std::to_string(most)}}};
}

}  // namespace

const Adapter kTrainJobAdapter{.describe = describe_train_job, .resize = resize_train_job};

}  // namespace usher
