#include "workload/pod_requests.h"
#include "base/json.h"
#include "tests/support/catch.h"

namespace usher {

TEST_CASE("a pod needs what Kueue counts for it") {
  const auto [name, spec, cpu] = GENERATE(table<std::string, std::string, std::string>({
      {"containers add up",
       R"("containers":[{"resources":{"requests":{"cpu":1}}},{"resources":{"requests":{"cpu":"500m"}}}])", "1500m"},
      {"a limit stands in", R"("containers":[{"resources":{"limits":{"cpu":4}}}])", "4"},
      {"but not for a request", R"("containers":[{"resources":{"limits":{"cpu":4},"requests":{"cpu":0}}}])", "0"},
      {"an init container runs alone",
       R"("initContainers":[{"resources":{"requests":{"cpu":3}}}],"containers":[{"resources":{"requests":{"cpu":2}}}])",
       "3"},
      {"a sidecar runs beside the containers",
       R"("initContainers":[{"restartPolicy":"Always","resources":{"requests":{"cpu":3}}}],)"
       R"("containers":[{"resources":{"requests":{"cpu":2}}}])",
       "5"},
      {"and beside the init containers after it",
       R"("initContainers":[{"resources":{"requests":{"cpu":6}}},{"restartPolicy":"Always","resources":{"requests":{"cpu":3}}},)"
       R"({"resources":{"requests":{"cpu":4}}}])",
       "7"},
      {"the pod's own request replaces them",
       R"("resources":{"requests":{"cpu":8}},"containers":[{"resources":{"requests":{"cpu":2}}}])", "8"},
      {"its limit does not", R"("resources":{"limits":{"cpu":8}},"containers":[{"resources":{"requests":{"cpu":2}}}])",
       "2"},
      {"overhead is added", R"("overhead":{"cpu":1},"containers":[{"resources":{"requests":{"cpu":2}}}])", "3"},
  }));
  CAPTURE(name);
  const Document pod = parse_json(R"({"spec":{)" + spec + "}}");
  const Workload workload = decode(pod.root(), *find_kind("v1", "Pod"), "default", {});
  CHECK(amount_of(pod_requests(workload.pod_sets.at(0)), "cpu").text() == cpu);
}

}  // namespace usher
