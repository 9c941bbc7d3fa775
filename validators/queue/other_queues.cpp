#include "validators/queue/other_queues.h"

#include <algorithm>

#include "model/keys.h"
#include "model/text.h"

namespace usher::validators {
namespace {

// Each queue costs a trial of the rules. With more queues or pod sets than this, the hint goes without.
constexpr std::size_t kMostTried = 32;

std::vector<std::string_view> queues_that_take(const Subject& subject, const model::ByName<model::LocalQueue>& queues) {
  std::vector<const Rule*> rules;
  std::ranges::copy_if(all_rules(), std::back_inserter(rules), &Rule::depends_on_queue);
  std::vector<std::string_view> names;
  for (const auto& [name, queue] : queues) {
    const Subject trial = subject.in_kueue_queue(name);
    if (trial.kueue().sound && judge(trial, rules).findings.empty()) names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

void suggest_other_queues(const Subject& subject, Judgement& judgement) {
  const auto& known = subject.cluster.local_queues;
  if (judgement.findings.empty() || !known || subject.workload.pod_sets.size() > kMostTried) return;
  const auto finding = std::ranges::find_if(judgement.findings,
                                            [](const Finding& one) { return find_rule(one.rule)->depends_on_queue; });
  const auto* queues = model::find(*known, subject.workload.namespace_name);
  if (finding == judgement.findings.end() || queues == nullptr || queues->size() > kMostTried) return;

  const std::vector<std::string_view> names = queues_that_take(subject, *queues);
  if (names.empty()) return;
  finding->hint += "\nas it is, it fits " + (names.size() == 1 ? entry_line(model::keys::kKueueQueue, names[0])
                                                               : "the queues " + model::list_of(names));
}

}  // namespace usher::validators
