#include "base/json.h"
#include "document/tree.h"
#include "view/cluster_view.h"
#include "workload/adapters/adapter.h"
#include "workload/path.h"
#include "workload/pod_builder.h"
#include "workload/read_kind.h"

#include "tests/support/catch.h"

namespace usher {
namespace {

Document data_in(std::string_view yaml) {
  document::Tree tree;
  tree.read({yaml});
  Document data;
  data.copy(nullptr, {}, tree.root());
  return data;
}

Kind kind_with(const std::string& description) {
  return read_kind(document::read_settings("{group: example.com, kind: Flow, " + description + "}", "kinds.yaml"));
}

std::string fault_in(const std::string& description) {
  try {
    kind_with(description);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return {};
}

// An object of a kind that is described on the spot.
struct Described {
  Described(const std::string& description, std::string_view yaml)
      : kind(kind_with(description)), data(data_in(yaml)), workload(decode(data.root(), kind, "ml", {})) {}

  const Value& spec() const { return *workload.pod_sets.at(0).spec; }
  std::string written_at(std::string_view path) const {
    return workload.path_of(first_at(spec(), path, {spec()})).text();
  }

  Kind kind;
  Document data;
  Workload workload;
};

}  // namespace

TEST_CASE("a path leads to fields, items, matching items and the map around") {
  const Document data = data_in("{a: [{n: x, v: 1, in: [p]}, {n: z, v: 2, in: [q, p]}], m: {k: {v: 3}, a.b: 4}}");
  const auto [path, expected] = GENERATE(table<std::string, std::string>({{"a[].v", "12"},
                                                                          {"a[1].v", "2"},
                                                                          {"a[in[]=q|r].v", "2"},
                                                                          {"a[in[]=$name].v", "12"},
                                                                          {"m.*.v", "3"},
                                                                          {"m.k[v=3].v", "3"},
                                                                          {"m.k[v=4].v", ""},
                                                                          {"m.\"a.b\"", "4"},
                                                                          {"a[0].^.m.k.v", "3"},
                                                                          {"^.m", ""},
                                                                          {"$.m.k.v", "3"}}));
  CAPTURE(path);
  CHECK(is_path(path));
  std::string found;
  for_each_at(data.root(), path, {data.root(), "p"}, [&](const Value& value) { found += value.text(); });
  CHECK(found == expected);
}

TEST_CASE("a description that is wrong is refused with its place and cause") {
  for (const std::string path : {"", "a..b", "a.", ".a", "a[", "a[x]", "a.[]", "a[]b", "a b", "a.$", "a*", "\"a"}) {
    CAPTURE(path);
    CHECK_FALSE(is_path(path));
  }
  const auto [description, cause] = GENERATE(table<std::string, std::string>({
      {"podSets: [{template: a}], adapter: rey", "did you mean \"ray\""},
      {"podSets: [{template: a, defaultCount: -1}]", "whole number"},
      {"podSets: [{template: a, partialIf: b}]", "needs \"build\""},
      {"podSets: [{template: a, build: [{from: b}]}]", "cannot stand beside"},
      {"podSets: [{build: [{to: spec}]}]", "has no \"from\""},
      {"podSets: [{template: a}], parameters: '{{'", "three dots"},
      {"podSets: [{template: a}], status: {failed: [{is: x}]}", "exactly one of"},
      {"submits: a, adapter: ray", "needs \"podSets\""},
  }));
  CAPTURE(description, fault_in(description));
  CHECK(fault_in(description).starts_with("kinds.yaml:1:"));
  CHECK(fault_in(description).find(cause) != std::string::npos);
}

TEST_CASE("counts multiply, and a pod set is never made smaller than its minimum") {
  const Described sets(
      "podSets: [{at: 'roles[]', template: pod, count: size, minCount: least, times: [{count: $.sets, defaultCount: "
      "1}]}]",
      "{sets: 2, roles: [{size: 8, least: 3, pod: {}}]}");
  const PodSet& pods = sets.workload.pod_sets.at(0);
  CHECK(pods.count == 16);
  CHECK(resized(sets.workload, pods, 7).value().pods == 6);
  CHECK_FALSE(resized(sets.workload, pods, 5));
}

TEST_CASE("layers fill in, merge under and merge over, and each value leads back to its line") {
  const Described flow(R"(parameters: "{{...}}", podSets: [{at: "steps[]", volumes: mounted, build: [
      {from: [., $], fields: [nodeSelector, tolerations, volumes], rename: {class: priorityClassName}},
      {from: run, to: containers, name: main, except: [source]},
      {from: $.defaults, to: eachContainer, merge: under},
      {from: patch, merge: over}]}])",
                       R"(
nodeSelector: {pool: cpu, zone: a}
tolerations: [{key: spot}]
volumes: [{name: used}, {name: unused}]
class: high
defaults: {image: base, env: [{name: A, value: low}, {name: B, value: low}], volumeMounts: [{name: used}]}
steps:
- nodeSelector: {pool: gpu}
  tolerations: []
  run: {source: x, env: [{name: A, valueFrom: {}}], resources: {limits: {cpu: 1, memory: 1Gi}}}
  patch: "containers: [{name: main, resources: {limits: {cpu: {{cpus}} }}}]"
)");
  CHECK(same_data(flow.spec(), data_in(R"(
nodeSelector: {pool: gpu}
tolerations: [{key: spot}]
volumes: [{name: used}]
priorityClassName: high
containers:
- name: main
  image: base
  env: [{name: A, valueFrom: {}}, {name: B, value: low}]
  volumeMounts: [{name: used}]
  resources: {limits: {cpu: '{{cpus}}', memory: 1Gi}}
)")
                                   .root()));
  CHECK(flow.workload.pod_sets[0].is_whole_template);
  CHECK(flow.written_at("priorityClassName") == "class");
  CHECK(flow.written_at("containers[0]") == "steps[0].run");
  CHECK(flow.written_at("containers[0].env[1].value") == "defaults.env[1].value");
  CHECK(flow.written_at("containers[0].resources.limits.cpu") == "steps[0].patch.containers[0].resources.limits.cpu");
}

TEST_CASE("a pod with a patch that cannot be read, or with no container in sight, is partial") {
  const std::string object = GENERATE("{run: {}, patch: '{{all}}'}", "{run: {}, patch: 'a: ['}", "{run: {}, base: x}",
                                      "{run: {}, patch: 'volumes: [{$patch: replace}]'}", "{}");
  const Described flow(
      "parameters: '{{...}}', podSets: [{partialIf: base, build: [{from: run, to: containers}, {from: patch}]}]",
      object);
  CAPTURE(object);
  CHECK_FALSE(flow.workload.pod_sets.at(0).is_whole_template);
  CHECK(flow.workload.pod_sets.at(0).unknown.tolerations);
}

TEST_CASE("building stops at its limit, and says so") {
  std::string steps = "{steps: [";
  for (std::size_t i = 0; i <= PodBuilder::kMostPods; ++i) steps += "{image: a},";
  const Described flow("podSets: [{at: 'steps[]', build: [{from: ., to: containers}]}]", steps + "]}");
  CHECK(flow.workload.pod_sets.size() == PodBuilder::kMostPods);
  CHECK(flow.workload.builder->is_cut_short());
}

TEST_CASE("a kind's signs tell how an object has ended") {
  const auto status = [](std::string_view api_version, std::string_view kind, std::string_view yaml) {
    const Document data = data_in(yaml);
    const std::optional<Status> found = status_of(*find_kind(api_version, kind), data.root());
    constexpr auto kWords = std::to_array<std::string_view>({"refused", "failed", "succeeded", "held"});
    if (!found) return std::string();
    return std::string(kWords.at(static_cast<std::size_t>(found->state))) + '|' + std::string(found->reason) + '|' +
           std::string(found->message);
  };
  CHECK(status("batch/v1", "Job", "status: {conditions: [{type: Complete, status: 'False'}]}").empty());
  CHECK(status("batch/v1", "Job", "status: {conditions: [{type: Failed, status: 'True', reason: R}]}") == "failed|R|");
  CHECK(status("batch/v1", "Job", "spec: {suspend: true}") == "held|suspend|");
  CHECK(status("ray.io/v1", "RayJob", "status: {jobDeploymentStatus: ValidationFailed, message: m}") ==
        "refused|ValidationFailed|m");
  CHECK(status("sparkoperator.k8s.io/v1beta2", "SparkApplication",
               "status: {applicationState: {state: FAILED, errorMessage: m}}") == "failed|FAILED|m");
  CHECK(state_of_event(*find_kind("ray.io/v1", "RayCluster"), "InvalidRayClusterSpec") == State::kRefused);
  CHECK_FALSE(state_of_event(*find_kind("batch/v1", "Job"), "InvalidRayClusterSpec"));
}

}  // namespace usher
