#pragma once

#include "base/value.h"
#include "view/collection.h"

// The records of the runtimes from which a TrainJob takes its pod templates.
namespace usher {

struct TrainingRuntime {
  static constexpr Collection kCollection{
      .name = "trainingruntimes",
      .group = "trainer.kubeflow.org",
      .versions = "v1alpha1",
      .kind = "TrainingRuntime",
      .resource = "trainingruntimes",
      .scope = Collection::Scope::kNamespace,
      .fields =
          "spec(mlPolicy(numNodes torch mpi) template(spec(replicatedJobs(name template("
          "metadata(labels(trainer.kubeflow.org/trainjob-ancestor-step)) spec(parallelism template(spec("
          "containers(name resources) initContainers(name resources restartPolicy) nodeSelector affinity(nodeAffinity) "
          "tolerations runtimeClassName priorityClassName serviceAccountName schedulerName))))))))",
      .purpose = "the pods of a TrainJob"};
  static TrainingRuntime read(const Value& object) {
    TrainingRuntime runtime;
    runtime.spec.copy(nullptr, {}, object["spec"]);
    return runtime;
  }

  Document spec;
};

struct ClusterTrainingRuntime : TrainingRuntime {
  static constexpr Collection kCollection = [] {
    Collection collection = TrainingRuntime::kCollection;
    collection.name = collection.resource = "clustertrainingruntimes";
    collection.kind = "ClusterTrainingRuntime";
    collection.scope = Collection::Scope::kCluster;
    return collection;
  }();
  static ClusterTrainingRuntime read(const Value& object) { return {TrainingRuntime::read(object)}; }
};

}  // namespace usher
