#include "validators/gang/gang.h"

#include <algorithm>

#include "validators/json_annotation.h"
#include "validators/queue/tree/claims.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"
#include "view/scheduler_queues.h"

namespace usher::validators {
namespace {

constexpr std::int64_t kMostGangPods = std::int64_t{1} << 31;

// What a task must contribute where the job states no minimum of its own.
std::int64_t own_minimum(const PodSet& pods) {
  const std::int64_t by_default = pods.default_gang_minimum.value_or(kMostGangPods);
  return std::min({pods.gang_minimum->integer().value_or(by_default), pods.count.value_or(0), kMostGangPods});
}

std::optional<Gang> gang_of_pod_group(const Subject& subject, const PodSet& pods, Gang gang) {
  const Value& volcanos = pods.metadata.annotations[keys::kVolcanoPodGroup];
  gang.field = volcanos.is_set() ? &volcanos : &pods.metadata.labels["scheduling.x-k8s.io/pod-group"];
  if (!gang.field->is_string()) return std::nullopt;
  const PodGroup* group = volcanos.is_set() ? subject.known<VolcanoPodGroup>().find(gang.field->text())
                                            : subject.known<PodGroup>().find(gang.field->text());
  if (group == nullptr) return std::nullopt;
  gang.minimum = group->minimum;
  gang.is_shared = true;
  return gang;
}

}  // namespace

std::optional<Gang> gang_of(const Subject& subject, const Owner& owner) {
  const std::span<const PodSet> pod_sets = subject.workload.pod_sets_of(owner);
  if (pod_sets.empty() || owner.kind->is_pod()) return std::nullopt;
  const bool is_volcanos = trees::scheduler_of(owner, pod_sets.front()) == "volcano";
  Gang gang{.field = owner.gang.minimum};
  if (!gang.field->is_set() && is_volcanos)
    gang.field = &owner.object->at("metadata.annotations")["scheduling.volcano.sh/group-min-member"];
  for (const PodSet& pods : pod_sets) {
    if (!pods.count) return std::nullopt;
    gang.pods += std::min(*pods.count, kMostGangPods);
    gang.minimum += own_minimum(pods);
  }
  if (gang.field->is_set()) {
    gang.minimum = std::min(parse_integer(gang.field->text()).value_or(0), kMostGangPods);
    return gang.minimum > 0 ? std::optional(gang) : std::nullopt;
  }
  if (owner.gang.all_by_default && is_volcanos) return gang;
  return gang_of_pod_group(subject, pod_sets.front(), gang);
}

std::int64_t pods_at_once(const Subject& subject, const PodSet& pods) {
  const std::int64_t count = std::min(pods.count.value_or(1), kMostGangPods);
  if (pods.runs_together || count <= 1) return count;
  // Each call adds up the owner's pod sets, so an owner with very many is left out.
  constexpr std::size_t kMostPodSets = 64;
  const Owner& owner = subject.workload.owner_of(pods);
  const std::optional<Gang> gang = owner.pod_set_count > kMostPodSets ? std::nullopt : gang_of(subject, owner);
  if (!gang) return 1;
  return std::clamp<std::int64_t>(gang->field->is_set() ? gang->minimum - (gang->pods - count) : own_minimum(pods), 1,
                                  count);
}

Quantity least_taken(const Subject& subject, const Owner& owner, const Gang& gang,
                     const std::function<Quantity(const PodSet&)>& taken_by_one) {
  std::vector<std::pair<Quantity, std::int64_t>> sizes;
  for (const PodSet& pods : subject.workload.pod_sets_of(owner)) {
    sizes.emplace_back(taken_by_one(pods), gang.field->is_set() ? *pods.count : own_minimum(pods));
  }
  std::ranges::sort(sizes);
  Quantity total;
  std::int64_t left = gang.minimum;
  for (const auto& [each, count] : sizes) {
    total = total + each * std::min(count, left);
    left -= std::min(count, left);
  }
  return total;
}

void advise_smaller_gang(const Subject& subject, const Owner& owner, const Gang& gang, std::int64_t most,
                         Report& report) {
  if (most < 1 || gang.is_shared) return;
  if (gang.field->is_set()) {
    const std::string number = gang.field->is_string() ? json_string(std::to_string(most)) : std::to_string(most);
    report
        .remedy(fmt::format("write {}: {}, if the work can start with {} instead of {}", gang.field->key(), number,
                            count_of(most, "pod"), gang.minimum))
        .set_json(*gang.field, number)
        .fewer_pods();
    return;
  }
  const PodSet& largest = *std::ranges::max_element(subject.workload.pod_sets_of(owner), {}, &PodSet::count);
  advise_fewer_pods(subject, largest, std::max<std::int64_t>(*largest.count - (gang.minimum - most), 1), report);
}

std::vector<TaskGroup> read_task_groups(const Value& annotation) {
  if (!annotation.is_string()) return {};
  const EmbeddedJson json = read_embedded_json(annotation.text());
  std::vector<TaskGroup> groups;
  for (const Value& group : json.document.root().items()) {
    groups.push_back({std::string(go_field(group, "name").text()),
                      std::clamp<std::int64_t>(go_field(group, "minMember").integer().value_or(0), 0, kMostGangPods),
                      read_resources(go_field(group, "minResource"))});
  }
  return groups;
}

}  // namespace usher::validators
