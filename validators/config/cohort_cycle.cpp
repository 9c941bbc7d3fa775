#include <set>

#include "validators/config/config.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_cohort_cycle(const Subject& subject, Report& report) {
  if (!is_a<Cohort>(subject)) return;
  const Cohort own = Cohort::read(*subject.workload.object);
  std::vector<std::string_view> chain{subject.workload.name};
  std::set<std::string_view> seen;
  for (const Cohort* cohort = &own; cohort != nullptr && seen.insert(cohort->parent).second;
       cohort = subject.cluster.get<Cohort>().find(cohort->parent)) {
    chain.emplace_back(cohort->parent);
    if (cohort->parent != subject.workload.name) continue;
    const Value& spec = subject.workload.object->at("spec");
    report.error(spec["parentName"].exists() ? spec["parentName"] : spec["parent"],
                 fmt::format("the cohort is its own ancestor ({}), so Kueue admits nothing in any queue below it",
                             list_of(chain)),
                 "remove the parent of the cohort that is meant to be the root");
    return;
  }
}

}  // namespace

extern constinit const Rule kCohortCycleRule{
    .id = "config/cohort-cycle",
    .judges = Judges::kConfig,
    .needs_whole_object = true,
    .summary = "The parents of a Cohort lead back to it.",
    .explanation = "Cohorts form a tree. Kueue stops admitting in all the queues of a cycle.",
    .example = {R"(
 apiVersion: kueue.x-k8s.io/v1beta2
 kind: Cohort
 metadata: {name: vision}
 spec:
-  parentName: vision
+  parentName: company
)"},
    .check = check_cohort_cycle,
};

}  // namespace usher::validators
