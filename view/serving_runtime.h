#pragma once

#include "base/value.h"
#include "view/collection.h"

// The records of the runtimes over which KServe lays an InferenceService's predictor.
namespace usher {

struct ServingRuntime {
  static constexpr Collection kCollection{
      .name = "servingruntimes",
      .group = "serving.kserve.io",
      .versions = "v1alpha1",
      .kind = "ServingRuntime",
      .resource = "servingruntimes",
      .scope = Collection::Scope::kNamespace,
      .fields = "spec(containers(name resources) nodeSelector affinity(nodeAffinity) tolerations schedulerName labels)",
      .purpose = "the pods of an InferenceService"};
  static ServingRuntime read(const Value& object) {
    ServingRuntime runtime;
    runtime.spec.copy(nullptr, {}, object["spec"]);
    return runtime;
  }

  Document spec;
};

struct ClusterServingRuntime : ServingRuntime {
  static constexpr Collection kCollection = [] {
    Collection collection = ServingRuntime::kCollection;
    collection.name = collection.resource = "clusterservingruntimes";
    collection.kind = "ClusterServingRuntime";
    collection.scope = Collection::Scope::kCluster;
    return collection;
  }();
  static ClusterServingRuntime read(const Value& object) { return {ServingRuntime::read(object)}; }
};

}  // namespace usher
