#include "validators/update.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "base/keys.h"
#include "workload/pod_requests.h"

namespace usher::validators {
namespace {

// Positions in lists are left out, since they shift when an item is added before them.
std::string identity_of(const Finding& finding) {
  std::string identity(finding.rule);
  for (const FieldPath::Step& step : finding.path.steps()) {
    const auto* key = std::get_if<std::string>(&step);
    if (key != nullptr && !finding.grows_with_request) identity.append(1, '\n').append(*key);
  }
  return identity.append(1, '\n').append(finding.offender).append(name_of(finding.severity));
}

std::map<std::string, Quantity> total_request(const Workload& workload) {
  std::map<std::string, Quantity> total;
  for (const PodSet& pods : workload.pod_sets) {
    Resources requests = pod_requests(pods);
    requests.push_back({"pods", Quantity::units(1)});
    for (const auto& [name, amount] : requests) total[name] = total[name] + amount * pods.least_admitted.value_or(1);
  }
  return total;
}

bool request_grew(const Workload& now, const Workload& before) {
  auto earlier = total_request(before);
  return std::ranges::any_of(total_request(now),
                             [&](const auto& entry) { return entry.second > earlier[entry.first]; });
}

// `before` as it would be with only the update's lower pod counts; nothing if there are none.
std::optional<Workload> scaled_down(const Workload& before, const Workload& now) {
  std::optional<Workload> smaller;
  const std::vector<const PodSet*> earlier = earlier_pod_sets(now, before);
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    const PodSet& pods = now.pod_sets[i];
    if (earlier[i] == nullptr || !pods.count || pods.count >= earlier[i]->count) continue;
    if (!smaller) smaller = before;
    PodSet& shrunk = smaller->pod_sets[static_cast<std::size_t>(earlier[i] - before.pod_sets.data())];
    shrunk.count = pods.count;
    shrunk.least_admitted = pods.least_admitted;
  }
  return smaller;
}

}  // namespace

std::vector<const PodSet*> earlier_pod_sets(const Workload& now, const Workload& before) {
  std::multimap<std::string_view, const PodSet*> unclaimed;
  for (const PodSet& pods : before.pod_sets) unclaimed.emplace(pods.name, &pods);
  std::vector<const PodSet*> earlier;
  earlier.reserve(now.pod_sets.size());
  for (const PodSet& pods : now.pod_sets) {
    const auto found = unclaimed.lower_bound(pods.name);
    const bool same = found != unclaimed.end() && found->first == pods.name;
    earlier.push_back(same ? unclaimed.extract(found).mapped() : nullptr);
  }
  return earlier;
}

bool names_another_queue(const Workload& now, const Workload& before, const Policy& policy) {
  const auto names_in = [&](const Workload& workload) {
    std::set<std::string_view> names;
    const auto add = [&](const Metadata& metadata) {
      names.insert({metadata.labels[policy.queues.key].text(), metadata.annotations[policy.queues.key].text()});
    };
    add(workload.metadata);
    if (workload.kind->queue_site == QueueSite::kJobTemplate) std::ranges::for_each(workload.inner_metadata, add);
    names.erase("");
    return names;
  };
  return names_in(now) != names_in(before);
}

std::string_view standing_queue(const Workload& now, const Workload& before, const Policy& policy) {
  const std::string_view recorded = before.metadata.annotations[keys::kQueuePath].string();
  return recorded.empty() || names_another_queue(now, before, policy) ? std::string_view() : recorded;
}

void forgive_old_findings(Judgement& judgement, const Subject& now, const Workload& before, const Request& request) {
  if (judgement.findings.empty()) return;

  std::map<std::string, int> old_findings;
  std::set<std::string_view> past_counting;
  const auto remember = [&](const Workload& workload) {
    const Judgement old = judge(Subject(workload, request, now.context, standing_queue(before, before, now.policy)));
    std::map<std::string, int> found;
    for (const Finding& finding : old.findings) found[identity_of(finding)] += 1 + finding.more_places;
    for (const auto& [identity, count] : found) old_findings[identity] = std::max(old_findings[identity], count);
    past_counting.insert(old.overflowed.begin(), old.overflowed.end());
    past_counting.insert(old.failed.begin(), old.failed.end());
  };
  remember(before);
  if (const auto smaller = scaled_down(before, now.workload)) remember(*smaller);

  const bool grew = request_grew(now.workload, before);
  for (Finding& finding : judgement.findings) {
    if (finding.grows_with_request && grew) continue;
    const bool unknowable = past_counting.contains(finding.rule) && !now.context.rules.of(finding).guards_access;
    auto& places_left = old_findings[identity_of(finding)];
    places_left -= 1 + finding.more_places;
    if (places_left < 0 && !unknowable) continue;
    finding.severity = finding.severity == Severity::kError ? Severity::kWarning : Severity::kOff;
  }
}

}  // namespace usher::validators
