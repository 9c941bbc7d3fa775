#include <rapidcheck.h>

#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

Trial patching_trial() {
  return Trial(example("policy.yaml") +
               "  writeTo: example.com/queue\n  placement: ['u:alice:research.batch', 'u:%user:users.%user']\n");
}

Json stored(const Trial& trial, Json object, const Json& before = {}) {
  const Decision decision = trial.admit(object, before);
  CAPTURE(said(decision));
  REQUIRE_FALSE(decision.refuses());
  return object;
}

Json selector_of(const Json& object) {
  return object["spec"]["template"]["spec"].value("nodeSelector", Json::object());
}
Json in_pool(const std::string& label) { return {{"usher.internal/partition", label}}; }
std::string path_of(const Json& object) {
  return object.value("/metadata/annotations/usher.internal~1queue-path"_json_pointer, "");
}
Json deployment(const Json& from_job) { return with(from_job, "{apiVersion: apps/v1, kind: Deployment}"); }

}  // namespace

TEST_CASE("a new object gets its full path and its label, and is told") {
  Json object = job("labels: {usher.internal/queue: vision}, annotations: {usher.internal/queue-path: root.finance}");
  object["spec"]["template"].erase("metadata");
  const Decision decision = patching_trial().admit(object);
  CHECK(path_of(object) == "root.research.vision");
  CHECK(object["spec"]["template"]["metadata"]["annotations"]["example.com/queue"] == "root.research.vision");
  CHECK(selector_of(object) == in_pool("gpu"));
  REQUIRE(decision.notices.size() == 1);
  CHECK_THAT(decision.notices[0], says("only on nodes with usher.internal/partition=gpu"));
}

TEST_CASE("advice does not tell the author to remove what usher has just added") {
  const Trial trial(R"(
queues:
  tree: [{name: open, accessibleLabels: [gpu]}, {name: closed, state: stopped}]
)");
  Json object = GENERATE(
      job("labels: {usher.internal/queue: closed}"),
      job("labels: {usher.internal/queue: open}", "annotations: {usher.internal/node-label-expression: fpga}"));
  const Decision decision = trial.admit(object);
  REQUIRE(decision.refuses());
  const Remedy& first = decision.findings.front().remedies.at(0);
  CHECK(first.tried);
  CHECK_THAT(first.text, !says("remove"));
}

TEST_CASE("a workload without a queue is offered those that its author may use") {
  std::string closed;
  for (char name = 'a'; name < 'm'; ++name) closed += "{name: " + std::string(1, name) + ", submit: {users: [bob]}}, ";
  const Decision decision = Trial("queues: {required: true, tree: [" + closed + "{name: open}]}").check(job());
  CHECK(decision.findings.at(0).remedies.at(0).text == R"(write usher.internal/queue: "root.open")");
}

TEST_CASE("the default label gives way") {
  const auto [metadata, pod_metadata, spec, selector] = GENERATE(table<std::string, std::string, std::string, Json>({
      {"annotations: {usher.internal/node-label-expression: highmem}", "", "", in_pool("highmem")},
      {"annotations: {usher.internal/node-label-expression: highmem}",
       "annotations: {usher.internal/node-label-expression: gpu}", "", in_pool("gpu")},
      {"", "annotations: {usher.internal/node-label-expression: ' '}", "", Json::object()},
      {"", "", "nodeName: a", Json::object()},
      {"labels: {kueue.x-k8s.io/queue-name: q}", "", "", Json::object()},
      {"", "",
       "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
       "[{matchExpressions: [{key: usher.internal/partition, operator: NotIn, values: [gpu]}]}]}}}",
       Json::object()},
  }));
  CAPTURE(metadata, pod_metadata, spec);
  CHECK(selector_of(stored(patching_trial(), job(metadata, pod_metadata, spec))) == selector);
}

TEST_CASE("a path that the user wrote never counts") {
  CHECK(path_of(stored(Trial(), job("annotations: {usher.internal/queue-path: root.finance}"))).empty());
  const Trial trial = patching_trial();
  const Json old = stored(trial, job());
  CHECK(stored(trial, with(old, "metadata: {annotations: {usher.internal/queue-path: root.finance}}"), old) == old);
}

TEST_CASE("a path that got past /mutate does not replace the queue that is named") {
  const Json forged = deployment(
      job("labels: {usher.internal/queue: serving}, annotations: {usher.internal/queue-path: root.research.vision}"));
  Json update = with(forged, "spec: {template: {spec: {nodeSelector: {usher.internal/partition: gpu}}}}");
  CHECK(found(Trial(example("policy.yaml")).admit(update, forged)) == Ids{"E label/not-accessible"});
}

TEST_CASE("an update keeps usher's patch, whoever sends it and whatever the policy now says") {
  const Json manifest = GENERATE(job(), deployment(job()), job("", "", "nodeSelector: {disk: ssd}"));
  const Json old = stored(patching_trial(), manifest);
  Trial later = GENERATE(patching_trial(), Trial(), Trial("mode: audit"));
  later.user.name = "bob";
  Json again = manifest;
  const Decision decision = later.admit(again, old);
  CHECK(again == old);
  CHECK(found(decision).empty());
  CHECK(decision.notices.empty());
}

TEST_CASE("usher decides again where the user changed the input and the field may change") {
  const Trial trial = patching_trial();
  const Json old = stored(trial, deployment(job("labels: {usher.internal/queue: vision}")));

  const Json moved = stored(trial, with(old, "metadata: {labels: {usher.internal/queue: serving}}"), old);
  CHECK(path_of(moved) == "root.prod.serving");
  CHECK(moved["spec"]["template"]["metadata"]["annotations"]["example.com/queue"] == "root.prod.serving");
  CHECK(selector_of(moved).empty());

  const std::string expression =
      "spec: {template: {metadata: {annotations: {usher.internal/node-label-expression: highmem}}}}";
  CHECK(selector_of(stored(trial, with(old, expression), old)) == in_pool("highmem"));

  const Json own =
      stored(trial, with(old, "spec: {template: {spec: {nodeSelector: {usher.internal/partition: highmem}}}}"), old);
  CHECK(selector_of(stored(trial, with(own, "metadata: {labels: {usher.internal/queue: serving}}"), own)) ==
        in_pool("highmem"));

  Json forbidden = with(old, "metadata: {labels: {usher.internal/queue: finance}}");
  CHECK(found(trial.admit(forbidden, old)) == Ids{"E queue/forbidden"});
}

TEST_CASE("the template of a running Job, or of an object from before usher, is left alone") {
  const Trial trial(example("policy.yaml"));
  const Json running = stored(trial, job("labels: {usher.internal/queue: serving}"));
  CHECK(stored(trial, with(running, "metadata: {labels: {usher.internal/queue: vision}}"), running)["spec"] ==
        running["spec"]);

  const Json waiting = with(running, "spec: {suspend: true}");
  CHECK(selector_of(stored(trial, with(waiting, "metadata: {labels: {usher.internal/queue: vision}}"), waiting)) ==
        in_pool("gpu"));

  const Json early = deployment(job("labels: {usher.internal/queue: vision}"));
  CHECK(stored(trial, early, early) == early);
}

TEST_CASE("audit mode patches nothing") {
  CHECK(
      Trial(example("policy.yaml") + "mode: audit").check(job("labels: {usher.internal/queue: vision}")).patch.empty());
}

TEST_CASE("a patch applies, only adds, and is the same the next time") {
  const Trial trial = patching_trial();
  CHECK(rc::check([&] {
    const auto pick = [](auto... choices) { return *rc::gen::element<std::string>(choices...); };
    Json manifest = job(
        pick("", "labels: {usher.internal/queue: vision}", "annotations: {usher.internal/queue: serving, a~b/c: d}",
             "annotations: {usher.internal/node-label-expression: highmem}"),
        pick("", "annotations: {}", "annotations: {usher.internal/node-label-expression: highmem}", "labels: {a: b}"),
        pick("", "nodeSelector: {}", "nodeSelector: {a: b}", "nodeSelector: {usher.internal/partition: highmem}",
             "nodeName: a"),
        pick("", "suspend: true"));
    if (*rc::gen::arbitrary<bool>()) manifest = deployment(manifest);
    Json first = manifest;
    RC_PRE(!trial.admit(first).refuses());
    for (const Json& step : Json::diff(manifest, first)) RC_ASSERT((step["op"] == "add"));

    Json reinvoked = first;
    RC_ASSERT(trial.admit(reinvoked).patch.empty());
    RC_ASSERT(trial.admit(reinvoked, first).patch.empty());
    Json replaced = manifest;
    RC_ASSERT(!trial.admit(replaced, first).refuses());
    RC_ASSERT((replaced == first));
  }));
}

}  // namespace usher::testing
