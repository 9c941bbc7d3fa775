#include <fmt/core.h>

#include "base/work_limit.h"
#include "tests/support/catch.h"
#include "tests/validators/trial.h"

namespace usher::testing {
namespace {

constexpr std::string_view kAllRules = "rules: {}";

std::string kueue_queue(std::string_view name, std::string_view quotas, std::string_view covered = "cpu, memory") {
  return fmt::format(R"(---
{{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {{name: any}}}}
---
{{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {{name: {0}}}, spec: {{clusterQueue: {0}}}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {{name: {0}}}
spec:
  namespaceSelector: {{}}
  resourceGroups: [{{coveredResources: [{2}], flavors: [{{name: any, resources: [{1}]}}]}}]
)",
                     name, quotas, covered);
}

std::string cpu_queue(std::string_view name, int cpus) {
  return kueue_queue(name, fmt::format("{{name: cpu, nominalQuota: {}}}", cpus), "cpu");
}

std::string one_node(std::string_view labels, std::string_view taints = {}) {
  return fmt::format(
      "{{apiVersion: v1, kind: Node, metadata: {{name: a, labels: {{{}}}}}, spec: {{taints: [{}]}}, "
      "status: {{allocatable: {{pods: 110, cpu: 8, memory: 32Gi, nvidia.com/gpu: 4}}}}}}",
      labels, taints);
}

Json sized_job(std::string_view queue, int pods, std::string_view limits, std::string_view pod_spec = {}) {
  return job(queue.empty() ? "" : fmt::format("labels: {{kueue.x-k8s.io/queue-name: {}}}", queue), "",
             fmt::format("restartPolicy: Never, containers: [{{name: a, image: a, resources: {{limits: {{{}}}}}}}], {}",
                         limits, pod_spec),
             fmt::format("parallelism: {}", pods));
}

std::vector<std::string> remedies_for(const Decision& decision) {
  std::vector<std::string> texts;
  for (const Remedy& remedy : decision.findings.at(0).remedies) texts.push_back(remedy.text);
  return texts;
}

bool has_patch(const Decision& decision) {
  return std::ranges::any_of(decision.findings.at(0).remedies, &Remedy::tried);
}

bool says(const Decision& decision, std::string_view text) { return said(decision).find(text) != std::string::npos; }

TEST_CASE("the same job comes first, then the administrator, then a smaller job that says so") {
  const Trial trial(kAllRules, cpu_queue("small", 8) + cpu_queue("large", 64));
  const Decision decision = trial.check(sized_job("small", 4, "cpu: 4"));
  CHECK(remedies_for(decision) == Ids{R"(write kueue.x-k8s.io/queue-name: "large")",
                                      "ask an administrator: ClusterQueue small needs 8 more cpu",
                                      "write parallelism: 2 (a smaller job: 2 pods instead of 4)"});
  const std::vector<Remedy>& remedies = decision.findings[0].remedies;
  CHECK(std::vector{remedies[0].changes_work(), remedies[1].changes_work(), remedies[2].changes_work()} ==
        std::vector{false, false, true});
}

TEST_CASE("a refusal stands when there is no time for its remedies, and guesses at none") {
  const Trial trial(kAllRules, cpu_queue("small", 8) + cpu_queue("large", 64));
  const WorkLimit limit(WorkLimit::Time::max(), WorkLimit::Time::min());
  const Decision decision = trial.decide(validators::Door::kValidate, sized_job("small", 4, "cpu: 4"));
  CHECK(found(decision) == Ids{"E queue/exceeds-quota"});
  CHECK(remedies_for(decision) == Ids{"ask an administrator: ClusterQueue small needs 8 more cpu"});
}

TEST_CASE("a request is cut by half at most, and never removed") {
  const Trial trial(kAllRules, cpu_queue("small", 8));
  CHECK(says(trial.check(sized_job("small", 1, "cpu: 16")), "a smaller job: 8 cpu instead of 16"));
  CHECK_FALSE(has_patch(trial.check(sized_job("small", 1, "cpu: 17"))));
  CHECK(remedies_for(trial.check(sized_job("small", 1, "cpu: 1, nvidia.com/gpu: 1"))) ==
        Ids{"ask an administrator: ClusterQueue small needs quota for nvidia.com/gpu"});
}

TEST_CASE("a selector keeps its hardware") {
  const Trial trial(kAllRules, one_node("accelerator: nvidia-a100, team: vision"));
  const auto asking = [&](std::string_view selector) {
    return trial.check(sized_job("", 1, "nvidia.com/gpu: 1", fmt::format("nodeSelector: {{{}}}", selector)));
  };
  CHECK_FALSE(has_patch(asking("accelerator: nvidia-h100")));
  CHECK_FALSE(has_patch(asking("pool: h100")));
  CHECK(remedies_for(asking("accelerator: A100")).at(0) == R"(write accelerator: "nvidia-a100")");
  CHECK(remedies_for(asking("team: visoin")).at(0) == R"(write team: "vision")");
}

TEST_CASE("no remedy leads to nodes under maintenance") {
  for (const std::string_view taint : {"key: maintenance", "key: example.com/state, value: draining",
                                       "key: ToBeDeletedByClusterAutoscaler", "key: node.kubernetes.io/not-ready"}) {
    const Trial trial(kAllRules, one_node("", fmt::format("{{{}, effect: NoSchedule}}", taint)));
    CHECK_FALSE(has_patch(trial.check(sized_job("", 1, "cpu: 1"))));
  }
  CHECK(
      has_patch(Trial(kAllRules, one_node("", "{key: batch, effect: NoSchedule}")).check(sized_job("", 1, "cpu: 1"))));
}

TEST_CASE("a system priority class is never offered") {
  const Trial trial(kAllRules,
                    "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, "
                    "metadata: {name: system-cluster-critical}, value: 2000000000}");
  CHECK(remedies_for(trial.check(sized_job("", 1, "cpu: 1", "priorityClassName: system-cluster-critcal"))) ==
        Ids{R"(ask an administrator to create the PriorityClass "system-cluster-critcal")"});
}

TEST_CASE("a run time with a unit keeps its length") {
  const auto advice = [](std::string_view time) {
    return remedies_for(
        Trial().check(job(fmt::format("labels: {{kueue.x-k8s.io/max-exec-time-seconds: '{}'}}", time))));
  };
  for (const auto& [time, seconds] : {std::pair{"4h", 14'400}, {"1h30m", 5'400}, {"1.5d", 129'600}, {"90min", 5'400}})
    CHECK(advice(time) == Ids{fmt::format(R"(write kueue.x-k8s.io/max-exec-time-seconds: "{}")", seconds)});
  CHECK(advice("soon").at(0).find_first_of("0123456789") == std::string::npos);
}

TEST_CASE("a further change says where its line goes") {
  const Trial trial(kAllRules, cpu_queue("train", 8) + "---\n" + one_node("", "{key: batch, effect: NoSchedule}"));
  const std::string remedy = remedies_for(trial.check(sized_job("trian", 1, "cpu: 1"))).at(0);
  CHECK(remedy.starts_with(R"(write kueue.x-k8s.io/queue-name: "train", and add)"));
  CHECK(remedy.ends_with(" under spec.template.spec"));
}

TEST_CASE("a refusal ends with the nearest help") {
  const Json too_large = sized_job("small", 1, "cpu: 64");
  Trial trial("help: '#platform'\nqueues: {tree: [{name: a, help: '#a', children: [{name: b, state: stopped}]}]}",
              cpu_queue("small", 8));
  CHECK(trial.check(too_large).help == "#platform");
  CHECK(trial.check(sized_job("small", 1, "cpu: 1")).help.empty());
  CHECK(trial.check(job("labels: {usher.internal/queue: a.b}")).help == "#a");
  trial.add(R"({apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, spec: {clusterQueue: small},
                metadata: {name: small, annotations: {usher.internal/help: "#small\e"}}})");
  CHECK(trial.check(too_large).help == R"(#small\x1b)");
}

Json two_roles(std::string_view first, std::string_view second) {
  const auto role = [](std::string_view name, std::string_view spec) {
    return fmt::format("{{name: {}, template: {{spec: {{template: {{spec: {{{}}}}}}}}}}}", name, spec);
  };
  return object_of(
      fmt::format("{{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {{name: a}}, spec: "
                  "{{replicatedJobs: [{}, {}]}}}}",
                  role("a", first), role("b", second)));
}

TEST_CASE("a later stage is set aside only for the pod set that stopped earlier") {
  const Trial trial(kAllRules, one_node("team: vision"));
  const std::string_view too_large = "containers: [{name: a, image: a, resources: {limits: {cpu: 12}}}]";
  const std::string elsewhere = fmt::format("nodeSelector: {{team: speech}}, {}", too_large);
  const std::string invalid = fmt::format("dnsPolicy: None, {}", too_large);
  CHECK(found(trial.check(two_roles(elsewhere, too_large))) == Ids{"W label/no-such-node", "W node/no-node"});
  const Decision decision =
      trial.check(two_roles(invalid, "nodeSelector: {team: speech}, containers: [{name: a, image: a}]"));
  CHECK(found(decision) == Ids{"E pod/invalid", "W label/no-such-node"});
  CHECK(decision.later_findings.at(0).rule == "node/no-node");
  CHECK(first_obstacle(decision)->stage == Stage::kObject);
}

TEST_CASE("an ignored shortage of nodes does not come back under another name") {
  Trial trial(kAllRules, one_node("team: vision"));
  trial.policy.severities.emplace("label", Severity::kOff);
  CHECK(found(trial.check(sized_job("", 1, "cpu: 1", "nodeSelector: {team: speech}"))).empty());
  CHECK(found(trial.check(sized_job("", 1, "cpu: 12"))) == Ids{"W node/no-node"});
}

}  // namespace
}  // namespace usher::testing
