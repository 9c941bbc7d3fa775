// Replays what the real operators made of generated objects. tests/data/operators/README.md has the method.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "kube/gunzip.h"
#include "tests/support/catch.h"
#include "tests/validators/trial.h"
#include "workload/children/children.h"
#include "workload/pod_requests.h"

namespace usher::testing {
namespace {

// How many pods there are of each description.
using PodCounts = std::map<std::string, std::int64_t>;

std::string pod_description(std::string_view role, const Resources& requests, const Json& selector,
                            const Json& tolerated) {
  Json amounts = Json::object();
  for (const auto& [name, amount] : requests) amounts[name] = amount.approximate();
  return Json::array({role, amounts, selector, tolerated}).dump();
}

PodCounts recorded_pods(const Json& row) {
  PodCounts counts;
  for (const Json& pods : row["pods"]) {
    const Document requests = parse_json(pods["requests"].dump());
    counts[pod_description(pods["role"].get<std::string>(), read_resources(requests.root()), pods["nodeSelector"],
                           pods["tolerations"])] += pods["count"].get<int>();
  }
  return counts;
}

PodCounts predicted_pods(const Workload& workload) {
  // A LeaderWorkerSet's pod sets describe one of its groups.
  const std::int64_t groups = workload.object->at("spec.replicas").integer().value_or(1);
  PodCounts counts;
  for (const PodSet& pods : workload.pod_sets) {
    Json selector = Json::object();
    for (const NodeRequirement& requirement : pods.selector) selector[requirement.key] = requirement.values.front();
    std::multiset<std::string> tolerated;
    for (const Toleration& toleration : pods.tolerations) tolerated.insert(toleration.key);
    const std::int64_t count = pods.count.value_or(-1) * groups;
    if (count != 0)
      counts[pod_description(pods.name, pod_requests(pods, {}, CountedBy::kScheduler), selector, tolerated)] += count;
  }
  return counts;
}

// The pods have each label that usher expects, and no other that usher rules out.
bool labels_agree(const Workload& workload, const PodSet& pods, const Json& real) {
  std::pmr::monotonic_buffer_resource memory;
  const Child pod = pod_of(workload, pods, {}, memory);
  Forecast& labels = pod.object.map("metadata").map("labels");
  for (const Forecast& label : labels.children()) {
    const std::string key(label.key);
    if (!real.contains(key) || (label.standing == Forecast::Standing::kKnown && real[key] != label.text)) return false;
  }
  for (const auto& label : real.items()) {
    const auto allows_it = [&](std::string_view pattern) { return glob_matches(pattern, label.key()); };
    if (!pods.unknown.metadata && labels.find(label.key()) == nullptr &&
        std::ranges::none_of(split(labels.controller_may_add, ' '), allows_it))
      return false;
  }
  return true;
}

// Empty if usher expects the pods that the operator made.
std::string difference_in_pods(const Json& row, const ClusterView& cluster) {
  const Document document = parse_json(row["object"].dump());
  const Value& root = document.root();
  const Workload workload = decode(root, *find_kind(root["apiVersion"].text(), root["kind"].text()), "ml", cluster);
  const PodCounts predicted = predicted_pods(workload);
  if (predicted != recorded_pods(row)) return "usher expects " + Json(predicted).dump();
  for (const Json& real : row["pods"]) {
    const auto pods = std::ranges::find(workload.pod_sets, real["role"].get<std::string>(), &PodSet::name);
    if (!labels_agree(workload, *pods, real["labels"])) return fmt::format("other labels on {}", pods->name);
  }
  return {};
}

}  // namespace

TEST_CASE("usher agrees with the real operators on their pods, and on what they refuse") {
  const auto [name, expected] = GENERATE(table<std::string, std::string>({
      {"jobset", "{same pods: 267, denied: 132, missed: 1}"},
      {"lws", "{same pods: 275, denied: 87, warned: 38}"},
      // One cluster starts, but has an empty group for which its autoscaler could never get a pod.
      {"ray", "{same pods: 238, denied: 106, warned: 55, starts but is denied: 1}"},
      {"trainer", "{same pods: 254, denied: 99, warned: 39, missed: 8}"},
  }));
  const std::string text =
      kube::gunzip(read_file(fmt::format("{}/tests/data/operators/{}.jsonl.gz", USHER_SOURCE_DIR, name)), 1U << 24U);
  std::map<std::string, int> outcomes;
  std::string differences;
  for (const std::string_view line : split(trim(text), '\n')) {
    const Json row = Json::parse(line);
    const Trial trial("rules: {}", row.contains("runtime") ? row["runtime"].dump() : "");
    const Decision decision = trial.check(row["object"]);
    const bool is_denied = decision.verdict == Verdict::kDeny;
    const auto differs = [&](const std::string& outcome, const std::string& detail) {
      ++outcomes[outcome];
      differences += fmt::format("{}: {}\n  {}\n", outcome, detail, line);
    };
    if (row.contains("refused")) {
      decision.findings.empty() ? differs("missed", "") : void(++outcomes[is_denied ? "denied" : "warned"]);
    } else if (is_denied) {
      differs("starts but is denied", said(decision));
    } else {
      const std::string difference = difference_in_pods(row, trial.cluster);
      difference.empty() ? void(++outcomes["same pods"]) : differs("other pods", difference);
    }
  }
  CAPTURE(name);
  INFO(differences);
  CHECK(Json(outcomes) == object_of(expected));
}

}  // namespace usher::testing
