#include "policy/schedulers.h"
#include "tests/support/catch.h"
#include "tests/validators/placement_support.h"

namespace usher::validators::placing {
namespace {

World volcano_sample() {
  std::vector<QueueObject> queues;
  document::for_each_object(sample("volcano-queues.yaml"), "sample",
                            [&](const Value& object) { queues.push_back(VolcanoQueue::read(object)); });
  World world;
  world.cluster.volcano = policy::volcano_tree(queues);
  return world;
}

std::string volcano_job(std::string_view queue) {
  return fmt::format(
      "{{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, spec: {{queue: {}, tasks: [{{template: {{}}}}]}}}}", queue);
}

std::string volcano_pod(std::string_view queue) {
  return pod(fmt::format("annotations: {{scheduling.volcano.sh/queue-name: '{}'}}", queue), "schedulerName: volcano");
}

TEST_CASE("Volcano knows a queue by its name alone", "[placement][volcano]") {
  World world = volcano_sample();
  check_rows(world, {
                        {volcano_job("vision"), "", "placed root.research.vision"},
                        {volcano_pod("vision"), "", "placed root.research.vision"},
                        {volcano_job("serving"), "", "placed root.serving"},
                        {volcano_job("speech.v2"), "", "placed root.research.speech_dot_v2"},
                        {volcano_job("null"), "", "placed root.default"},
                        {volcano_pod(""), "", "placed root.default"},
                        {volcano_job("root.research.vision"), "", "unknown", "`queue: vision`"},
                        {volcano_job("research.vision"), "", "unknown", "`queue: vision`"},
                        {volcano_job("Vision"), "", "malformed", "`queue: vision`"},
                        {volcano_job("research"), "", "not-a-leaf", "speech.v2, vision"},
                        {volcano_job("root"), "", "not-a-leaf"},
                        {volcano_job("migration"), "", "stopped root.migration", "Closing"},
                        {volcano_job("reports"), "", "stopped root.archive.reports", "\"archive\""},
                        {volcano_pod("vison"), "", "unknown", "queue-name: vision`"},
                        {volcano_pod("research"), "", "not-a-leaf?"},
                    });
}

TEST_CASE("each kind names its Volcano queue in its own place", "[placement][volcano]") {
  World world = volcano_sample();
  world.set_namespaces("metadata: {name: moved, annotations: {scheduling.volcano.sh/queue-name: vision}}");
  check_rows(world,
             {
                 {"{apiVersion: batch.volcano.sh/v1alpha1, kind: CronJob, spec: {jobTemplate: {spec: {queue: x, tasks: "
                  "[{template: {}}, {template: {}}]}}}}",
                  "", "unknown", "spec.jobTemplate.spec.queue"},
                 {"{apiVersion: ray.io/v1, kind: RayCluster, metadata: {labels: {volcano.sh/queue-name: x}}, spec: "
                  "{headGroupSpec: {template: {}}}}",
                  "", "unknown"},
                 {"{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, spec: {driver: {}, "
                  "batchScheduler: volcano, batchSchedulerOptions: {queue: x}}}",
                  "", "unknown", "spec.batchSchedulerOptions.queue"},
                 {"{apiVersion: kubeflow.org/v1, kind: TFJob, spec: {runPolicy: {schedulingPolicy: {queue: x}}, "
                  "tfReplicaSpecs: {A: {template: {}}}}}",
                  "", "unknown?"},
                 {"{apiVersion: workload.codeflare.dev/v1beta2, kind: AppWrapper, spec: {components: [{template: " +
                      volcano_job("x") + "}]}}",
                  "", "unknown", "spec.components[0].template.spec.queue"},
                 {pod("annotations: {scheduling.volcano.sh/queue-name: x}"), "", ""},
                 {pod("annotations: {scheduling.k8s.io/group-name: g}", "schedulerName: volcano"), "", ""},
                 {volcano_pod(""), "", "undetermined", "", "moved"},
             });
}

TEST_CASE("a Volcano queue that does not lead to root is named and not judged", "[placement][volcano]") {
  World world;
  const std::vector<QueueObject> queues{{"a", "b"}, {"b", "a"}, {"c", "gone"}, {"d", "", "Closed"}, {"e", "d"}};
  world.cluster.volcano = policy::volcano_tree(queues);
  CHECK(world.cluster.volcano->gaps.size() == 3);
  check_rows(world, {{volcano_job("a"), "", "undetermined"},
                     {volcano_job("c"), "", "undetermined"},
                     {volcano_job("e"), "", "stopped root.d.e"},
                     {volcano_job("default"), "", "placed root.default"}});
}

}  // namespace
}  // namespace usher::validators::placing
