#include <ranges>

#include "base/names.h"
#include "validators/rule_kit.h"
#include "validators/topology/levels.h"

namespace usher::validators {
namespace {

void advise_level(std::string_view level, const Value& field, const std::vector<std::string_view>& known,
                  Report& report) {
  std::vector<std::string_view> likely = nearest_names(level, known, 1);
  for (const std::string_view candidate : known) {
    const bool spelt_short =
        candidate.ends_with(fmt::format("/{}", level)) || candidate.ends_with(fmt::format("-{}", level));
    if (likely.empty() && spelt_short) likely.push_back(candidate);
  }
  // Without a likeness, the narrowest level above one node is the commonest choice.
  for (const std::string_view candidate : known | std::views::reverse) {
    if (candidate != keys::kHostname && !contains(likely, candidate)) likely.push_back(candidate);
  }
  if (likely.empty()) likely = known;
  for (const std::string_view candidate : likely | std::views::take(4)) {
    std::string text(field.key() == keys::kSliceConstraints ? field.text() : level);
    const std::size_t at = field.key() == keys::kSliceConstraints ? text.find(json_string(level)) + 1 : 0;
    report.write(field, text.replace(at, level.size(), candidate));
  }
}

void check_unknown_level(const Subject& subject, Report& report) {
  const std::vector<std::string_view> known = reachable_levels(subject);
  if (known.empty()) return;
  const bool from_cluster = subject.known<Topology>().size() > 0;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const TopologyRequest& request = subject.topology_request(pods);
    for (const auto& [level, field] : request.levels()) {
      if (contains(known, level) || !field->is_string() || !label_key_error(level).empty()) continue;
      const std::string where =
          from_cluster ? fmt::format("of any Topology that queue {} can reach", quote(subject.kueue().name))
                       : "of this cluster";
      report
          .error(*field, fmt::format("{} is no topology level {}; the levels are, widest first: {}", quote(level),
                                     where, list_of(known, 16)))
          .offender = fmt::format("{} {}", level, subject.kueue().name);
      advise_level(level, *field, known, report);
    }
  }
}

}  // namespace

extern constinit const Rule kUnknownLevelRule{
    .id = "topology/unknown-level",
    .needs = Needs::kPolicyOrCluster,
    .stops_at = Stage::kQueue,
    .depends_on_queue = true,
    .rests_on_kueue = true,
    .summary = "The level is in no Topology that the queue can reach.",
    .explanation =
        "Kueue accepts any label key as a level, and the workload then waits for ever, even if the level is "
        "only preferred. Where usher knows no Topology, it uses the policy's `topology.levels`.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   parallelism: 2
   template:
     metadata:
       annotations:
-        kueue.x-k8s.io/podset-required-topology: rack
+        kueue.x-k8s.io/podset-required-topology: example.com/rack
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_unknown_level,
};

}  // namespace usher::validators
