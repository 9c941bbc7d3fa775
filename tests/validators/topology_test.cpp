#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

Json topology_job(const std::string& annotations, int pods = 4, int gpus = 8) {
  return job("labels: {kueue.x-k8s.io/queue-name: training}", "annotations: {" + annotations + "}",
             "containers: [{resources: {limits: {nvidia.com/gpu: " + std::to_string(gpus) + "}}}]",
             "parallelism: " + std::to_string(pods));
}

std::string slices(const std::string& level, const std::string& size) {
  return "kueue.x-k8s.io/podset-slice-required-topology: " + level + ", kueue.x-k8s.io/podset-slice-size: '" + size +
         "'";
}

std::string layers(const std::string& json) {
  return "kueue.x-k8s.io/podset-slice-required-topology-constraints: '" + json + "'";
}

}  // namespace

TEST_CASE("what Kueue's webhook refuses in topology annotations, usher refuses") {
  check_cases(
      Trial(),
      {
          {"a size with a sign", topology_job(slices("rack", "+02")), {}},
          {"a size with a point", topology_job(slices("rack", "2.0")), {"E topology/invalid-value"}},
          {"a size past 32 bits", topology_job(slices("rack", "4294967297")), {"E topology/invalid-value"}},
          {"a size alone", topology_job("kueue.x-k8s.io/podset-slice-size: '2'"), {"E topology/slice"}},
          {"a size that is no string",
           topology_job("kueue.x-k8s.io/podset-slice-required-topology: rack, kueue.x-k8s.io/podset-slice-size: 2"),
           {"E structure/not-a-string"}},
          {"a slice of no pods", topology_job(slices("rack", "1"), 0), {"E topology/slice"}},
          {"an empty level", topology_job("kueue.x-k8s.io/podset-required-topology: ''"), {"E topology/invalid-value"}},
          {"false beside slices",
           topology_job("kueue.x-k8s.io/podset-unconstrained-topology: 'false', " + slices("rack", "2")),
           {}},
          {"layers", topology_job(layers(R"([{"Topology":"a","size":4},{"topology":"b","size":2}])")), {}},
          {"no layers", topology_job(layers("[]")), {"E topology/slice"}},
          {"a layer without a size", topology_job(layers(R"([{"topology":"a"}])")), {"E topology/invalid-value"}},
          {"a size in quotes", topology_job(layers(R"([{"topology":"a","size":"2"}])")), {"E structure/embedded-json"}},
          {"a level twice",
           topology_job(layers(R"([{"topology":"a","size":4},{"topology":"a","size":2}])")),
           {"E topology/slice"}},
          {"layers beside slices",
           topology_job(layers(R"([{"topology":"a","size":4}])") + ", kueue.x-k8s.io/podset-slice-size: '2'"),
           {"E topology/slice"}},
          {"a group on a Job",
           topology_job("kueue.x-k8s.io/podset-group-name: a, kueue.x-k8s.io/podset-required-topology: rack"),
           {}},
          {"a number for a group",
           topology_job("kueue.x-k8s.io/podset-group-name: '1', kueue.x-k8s.io/podset-required-topology: rack"),
           {"E topology/group"}},
          {"a group without a level", topology_job("kueue.x-k8s.io/podset-group-name: a"), {"E topology/group"}},
          {"a Deployment's pods are not counted",
           with(topology_job(slices("rack", "8")),
                "{apiVersion: apps/v1, kind: Deployment, spec: {parallelism: null}}"),
           {}},
      });
}

TEST_CASE("without a Topology, levels are held against the policy") {
  check_cases(
      Trial("topology: {levels: [a.io/block, a.io/rack]}"),
      {
          {"the same level twice",
           topology_job("kueue.x-k8s.io/podset-required-topology: a.io/rack, " + slices("a.io/rack", "2")),
           {}},
          {"a short name",
           topology_job("kueue.x-k8s.io/podset-preferred-topology: rack"),
           {"E topology/unknown-level"},
           R"(topology: "a.io/rack")"},
          {"a slice's level", topology_job(slices("kubernetes.io/hostname", "2")), {"E topology/unknown-level"}},
          {"layers upside down",
           topology_job(layers(R"([{"topology":"a.io/rack","size":4},{"topology":"a.io/block","size":2}])")),
           {"E topology/level-order"}},
      });
}

TEST_CASE("pods and slices must fit today's domains") {
  check_cases(Trial("", example("cluster.yaml")),
              {
                  {"a rack", topology_job("kueue.x-k8s.io/podset-required-topology: example.com/rack", 2), {}},
                  {"more than a rack",
                   topology_job("kueue.x-k8s.io/podset-required-topology: example.com/rack", 3),
                   {"W topology/does-not-fit"},
                   "no example.com/rack holds 3 of these pods (the largest holds 2); one example.com/block does"},
                  {"preferred", topology_job("kueue.x-k8s.io/podset-preferred-topology: example.com/rack", 3), {}},
                  {"a slice larger than a rack",
                   topology_job(slices("example.com/rack", "4")),
                   {"W topology/does-not-fit"},
                   "a slice of 4"},
                  {"slices that leave gaps",
                   topology_job(slices("kubernetes.io/hostname", "3"), 15, 2),
                   {"W topology/does-not-fit"},
                   "only 12 of these 15"},
                  {"a pod larger than a node", topology_job("", 1, 9), {"W topology/does-not-fit"}, "even one"},
              });
}

TEST_CASE("without the hostname as a level, the nodes of a domain are pooled") {
  std::string cluster = example("cluster.yaml");
  const std::string hostname = "    - nodeLabel: kubernetes.io/hostname\n";
  cluster.erase(cluster.find(hostname), hostname.size());
  check_cases(Trial("", cluster), {
                                      {"three pods of five on two nodes of eight",
                                       topology_job("kueue.x-k8s.io/podset-required-topology: example.com/rack", 3, 5),
                                       {}},
                                      {"four",
                                       topology_job("kueue.x-k8s.io/podset-required-topology: example.com/rack", 4, 5),
                                       {"W topology/does-not-fit"}},
                                  });
}

}  // namespace usher::testing
