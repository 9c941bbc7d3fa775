#include "validators/rule_kit.h"
#include "workload/adapters/adapter.h"

namespace usher::validators {
namespace {

// What usher knows of an operator's demands holds only for the versions whose fields it knows.
bool is_unknown_version(const Owner& owner) {
  return schema::type_of((*owner.object)["apiVersion"].text(), owner.kind->name) == nullptr &&
         !schema::api_versions_of(owner.kind->group, owner.kind->name).empty();
}

void check_operator(const Subject& subject, Report& report) {
  for (const Owner& owner : subject.workload.owners) {
    const Adapter* adapter = owner.kind->adapter;
    if (adapter != nullptr && adapter->check_operator != nullptr && !is_unknown_version(owner))
      adapter->check_operator(subject.workload, owner, report);
  }
}

}  // namespace

extern constinit const Rule kOperatorRule{
    .id = "pod/operator",
    .needs_whole_object = true,
    .summary = "The kind's operator refuses the object, or makes no pods for it.",
    .explanation =
        "Kubeflow's operators want a container named for the framework, and know only some roles. JobSet, KubeRay and "
        "Volcano want distinct names that can be part of a pod's, and references to them must lead somewhere. KubeRay, "
        "LeaderWorkerSet, Trainer and the MPI and Spark operators each refuse some settings or pairs of them, often "
        "only in an event. "
        "What only newer releases refuse is a warning.",
    .example = {R"(
 apiVersion: kubeflow.org/v1
 kind: PyTorchJob
 metadata: {name: train}
 spec:
   pytorchReplicaSpecs:
     Worker:
       template:
         spec:
           containers:
-            - {name: main, image: trainer}
+            - {name: pytorch, image: trainer}
)"},
    .check = check_operator,
};

}  // namespace usher::validators
