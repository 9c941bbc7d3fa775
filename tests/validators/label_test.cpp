#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

std::string affinity(const std::vector<std::string>& terms) {
  std::string list;
  for (const std::string& term : terms) list += "{matchExpressions: [" + term + "]},";
  return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + list +
         "]}}}";
}

std::string pool(const std::string& op, const std::string& values) {
  return "{key: usher.internal/partition, operator: " + op + ", values: [" + values + "]}";
}

std::string expression(const std::string& text) {
  return "annotations: {usher.internal/node-label-expression: '" + text + "'}";
}

}  // namespace

TEST_CASE("a pod set asks for one label") {
  const std::string gpu = "nodeSelector: {usher.internal/partition: gpu}";
  check_cases(
      Trial(),
      {
          {"with spaces around it", job("", expression(" gpu ")), {}},
          {"a list", job("", expression("gpu,highmem")), {"E label/expression"}, "gpu, highmem"},
          {"a negation", job("", expression("!gpu")), {"E label/expression"}, "NotIn"},
          {"half a choice", job("", expression("gpu ||")), {"E label/expression"}},
          {"on the outer object", job(expression("a && b")), {"E label/expression"}},
          {"a choice that the selector settles", job("", expression("gpu || x"), gpu), {"W label/expression"}},
          {"an outer default gives way", job(expression("highmem"), "", gpu), {}},
          {"an expression against affinity",
           job("", expression("gpu"), affinity({pool("In", "x")})),
           {"E label/contradiction"}},
          {"a choice", job("", "", affinity({pool("In", "a, b")})), {"W label/multiple"}},
          {"a choice of terms", job("", "", affinity({pool("In", "a"), pool("In", "b")})), {"W label/multiple"}},
          {"a choice narrowed to one", job("", "", affinity({pool("In", "a, b") + ", " + pool("NotIn", "b")})), {}},
          {"one label under two keys",
           job("", "", "nodeSelector: {usher.internal/partition: a, karpenter.sh/nodepool: a}"),
           {}},
          {"an empty term", job("", "", affinity({""})), {"E label/contradiction"}, "empty"},
          {"present and absent",
           job("", "", affinity({pool("Exists", "") + ", " + pool("DoesNotExist", "")})),
           {"E label/contradiction"}},
          {"a pin in each term",
           job("", "", gpu + ", " + affinity({"{key: kubernetes.io/hostname, operator: In, values: [a]}"})),
           {"W label/with-pin"}},
          {"avoiding a host is no pin",
           job("", "", gpu + ", " + affinity({"{key: kubernetes.io/hostname, operator: NotIn, values: [a]}"})),
           {}},
      });
  check_cases(Trial("nodeLabels: {partitionKeys: ['*']}"),
              {{"any two keys", job("", "", "nodeSelector: {a: x, b: z}"), {"E label/multiple"}}});
}

TEST_CASE("the search for a clash in an affinity term gives up by admitting") {
  const auto absent_after = [](int others) {
    std::string term;
    for (int i = 0; i < others; ++i) term += pool("Exists", "") + ", ";
    return job("", "", affinity({term + pool("DoesNotExist", "")}));
  };
  check_cases(Trial(), {{"the last one compared", absent_after(31), {"E label/contradiction"}},
                        {"one further", absent_after(32), {}}});
}

TEST_CASE("each label must be accessible to the queue") {
  const std::string queue = "labels: {usher.internal/queue: serving}";
  check_cases(
      Trial(example("policy.yaml")),
      {
          {"inherited", job(queue, expression("highmem")), {}},
          {"in a choice", job(queue, expression("highmem || gpu")), {"E label/not-accessible", "W label/expression"}},
          {"in a term", job(queue, "", affinity({pool("In", "gpu")})), {"E label/not-accessible"}, "highmem"},
          {"in a term that no node meets",
           job(queue, "",
               "nodeSelector: {usher.internal/partition: highmem}, " +
                   affinity({pool("In", "gpu"), pool("Exists", "")})),
           {}},
          {"not waived",
           job(queue + ", annotations: {usher.internal/ignore: label}", expression("gpu")),
           {"E label/not-accessible"}},
      });
}

TEST_CASE("nothing hides a label from its queue's list") {
  const std::string queue = "labels: {usher.internal/queue: serving}";
  std::string padding;
  for (int i = 0; i < 100; ++i) padding += pool("NotIn", "x") + ", ";
  const Json spark =
      with(job(queue),
           "{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, spec: {template: null, driver: "
           "{nodeSelector: {a: b}, template: {spec: {nodeSelector: {usher.internal/partition: gpu}}}}}}");
  check_cases(Trial(example("policy.yaml")),
              {
                  {"padding", job(queue, "", affinity({padding + pool("In", "gpu")})), {"E label/not-accessible"}},
                  {"a Spark role's own selector", spark, {"E label/not-accessible"}},
              });
}

TEST_CASE("some node must take the pod") {
  const std::string nodes = R"(
{apiVersion: v1, kind: Node, metadata: {name: a, labels: {zone: a, disk: ssd}}}
---
{apiVersion: v1, kind: Node, metadata: {name: b, labels: {zone: b}}, spec: {taints: [{key: example.com/gpu, effect: NoSchedule}]}}
)";
  const std::string tainted = "nodeSelector: {zone: b}";
  const Json requesting = job("", "", tainted + ", containers: [{resources: {limits: {example.com/gpu: 1}}}]");
  check_cases(
      Trial("", nodes),
      {
          {"no such value", job("", "", "nodeSelector: {zone: c}"), {"W label/no-such-node"}, R"(write zone: "a")"},
          {"not on one node", job("", "", "nodeSelector: {zone: b, disk: ssd}"), {"W label/no-such-node"}, "zone=b"},
          {"tainted", job("", "", tainted), {"W label/no-such-node"}, "tolerations:"},
          {"tolerated", job("", "", tainted + ", tolerations: [{operator: Exists}]"), {}},
          {"requested, with no sign of the admission plugin", requesting, {"W label/no-such-node"}},
          {"no pods", job("", "", "nodeSelector: {zone: c}", "parallelism: 0"), {}},
      });
  check_cases(Trial("nodes: {extendedResourceToleration: true}", nodes),
              {{"tolerated by requesting it", requesting, {}}});
  check_cases(Trial("nodes: {onDemand: true}", nodes),
              {{"nodes on demand", job("", "", "nodeSelector: {zone: c}"), {}}});
}

}  // namespace usher::testing
