#include <set>

#include "base/json.h"
#include "inspect/fit/fit.h"
#include "inspect/pools.h"
#include "scheduling/new_nodes.h"
#include "validators/device/charges.h"
#include "validators/device/claims.h"
#include "validators/queue/queue_limits.h"
#include "validators/rule.h"
#include "validators/subject.h"

namespace usher::inspect::fit {
namespace {

// Sizes are searched in steps that people write.
Quantity step_of(std::string_view resource) {
  if (resource == "cpu") return *Quantity::parse("10m");
  return is_device(resource) ? Quantity::units(1) : *Quantity::parse("1Mi");
}

// Asks the rules about Jobs in one flavor of one queue.
class Prober {
 public:
  // `bounds` has each resource to ask about, with the flavor's or the queue's own limit.
  Prober(Json job, Resources bounds, const Question& question)
      : job_(std::move(job)), bounds_(std::move(bounds)), question_(question) {}

  Offer offer(std::span<const std::string> levels) const {
    Offer offer;
    for (const std::string& level : levels) offer.most_by_level.emplace_back(level, Resources());
    for (const auto& [resource, bound] : bounds_) {
      const std::optional<Quantity> largest = largest_pod(resource, bound);
      if (largest && (!largest->is_zero() || !is_device(resource))) offer.largest_pod.push_back({resource, *largest});
      if (!is_device(resource) || (largest && largest->is_zero())) continue;
      const std::int64_t in_all = most_devices(resource, bound, "");
      if (in_all < kNoLimit) offer.most_devices.push_back({resource, Quantity::units(in_all)});
      for (auto& [level, most] : offer.most_by_level)
        most.push_back({resource, Quantity::units(most_devices(resource, bound, level))});
    }
    return offer;
  }

 private:
  Document job_with(const std::string& resource, Quantity amount, std::int64_t pods, const std::string& level) const {
    Json job = job_;
    job["spec"]["parallelism"] = job["spec"]["completions"] = pods;
    job["spec"]["template"]["spec"]["containers"][0]["resources"] = {{"requests", {{resource, amount.text()}}},
                                                                     {"limits", {{resource, amount.text()}}}};
    if (!level.empty()) job["spec"]["template"]["metadata"]["annotations"] = {{keys::kRequiredTopology, level}};
    return parse_json(job.dump());
  }

  // Only size counts. What the trial Job lacks, such as a security context or a second queue, a real one can have.
  bool fits(const Document& job) const {
    const Decision decision = question_.decide(job.root());
    const auto is_too_large = [&](const Finding& finding) {
      const validators::Rule& rule = question_.context.rules.of(finding);
      return finding.is_obstacle() && !finding.is_about_omission && !rule.guards_access &&
             (rule.is_about_size || rule.stops_at >= Stage::kQueue);
    };
    return std::ranges::none_of(decision.findings, is_too_large) &&
           std::ranges::none_of(decision.later_findings, is_too_large);
  }

  // Nothing if there is no bound.
  std::optional<Quantity> largest_pod(const std::string& resource, Quantity bound) const {
    constexpr std::int64_t kMostSteps = std::int64_t{1} << 30;
    const Quantity step = step_of(resource);
    const std::int64_t steps = largest_passing(std::min(bound.holds(step), kMostSteps), [&](std::int64_t count) {
      // A LimitRange's minimum fails the smallest sizes, and the search must not take that for too large.
      return fits(job_with(resource, std::max(step * count, least_of(resource)), 1, ""));
    });
    return steps == kMostSteps ? std::nullopt : std::optional(step * steps);
  }

  Quantity least_of(const std::string& resource) const {
    Quantity least;
    for (const auto& [name, range] : question_.context.cluster.get<LimitRange>(question_.namespace_name).all()) {
      for (const LimitRange::Item& item : range->items) least = std::max(least, amount_of(item.least, resource));
    }
    return least;
  }

  // With one device in each pod, and all pods running at once.
  std::int64_t most_devices(const std::string& resource, Quantity bound, const std::string& level) const {
    const Quantity one = Quantity::units(1);
    std::int64_t most = std::min(bound.holds(one), kNoLimit);
    const Document job = job_with(resource, one, 1, "");
    const Workload workload = question_.decode(job.root());
    const validators::Subject subject(workload, {.user = question_.user}, question_.context);
    const scheduling::PodSetDemand& demand = subject.demand(workload.pod_sets.front());
    if (const std::optional<scheduling::NodeFit>& fit = subject.fitting().node_fit(demand))
      most = std::min(most, find_growth(subject.fitting().supply(), demand, *fit, subject.fitting().device_fit(demand),
                                        kNoLimit, most)
                                .held);
    for (const auto& [name, quota] : subject.known<ResourceQuota>().all()) {
      const Quantity* hard = find_amount(quota->hard, "requests." + resource);
      if (hard != nullptr && quota->scopes.empty()) most = std::min(most, hard->holds(one));
    }
    return largest_passing(most, [&](std::int64_t pods) { return fits(job_with(resource, one, pods, level)); });
  }

  Json job_;
  Resources bounds_;
  const Question& question_;
};

std::vector<Offer> kueue_offers(const Json& job, const Question& question) {
  const Document document = parse_json(job.dump());
  const Workload workload = question.decode(document.root());
  const validators::Subject subject(workload, {}, question.context);
  std::vector<Offer> offers;
  for (const validators::KueueFlavor& flavor : subject.kueue().flavors) {
    Json pinned = job;
    for (const auto& [key, value] : flavor.flavor == nullptr ? Labels() : flavor.flavor->node_labels) {
      pinned["spec"]["template"]["spec"]["nodeSelector"][key] = value;
    }
    // In a queue with other flavors too, Kueue gives this one only to pods that ask for topology.
    if (flavor.topology != nullptr)
      pinned["spec"]["template"]["metadata"]["annotations"][std::string(keys::kUnconstrainedTopology)] = "true";
    Resources bounds;
    for (const Quota& quota : flavor.quotas->quotas) {
      if (quota.resource == "pods") continue;
      for (const std::string& resource : validators::resources_charged_as(subject.cluster, quota.resource))
        bounds.push_back({resource, quota.most});
    }
    offers.push_back(Prober(std::move(pinned), std::move(bounds), question)
                         .offer(flavor.topology == nullptr ? std::span<const std::string>() : flavor.topology->levels));
    offers.back().flavor = flavor.name;
  }
  return offers;
}

}  // namespace

std::vector<Offer> offers_of(const UsableQueue& queue, const Question& question) {
  const Json job = trial_job(queue, question);
  if (queue.in_tree == nullptr) return kueue_offers(job, question);
  Resources bounds{{"cpu", Quantity::unlimited()}, {"memory", Quantity::unlimited()}};
  std::set<std::string> devices;
  if (const NodeIndex* nodes = question.context.cluster.nodes.get()) {
    for (const auto& entry : nodes->offers) devices.insert(entry.first);
  }
  for (const NodeTemplate* nodes : templates_of(pools_of(question.context.cluster, question.context.policy))) {
    for (const Resources* listed : {&nodes->size, &nodes->limits}) {
      for (const Resource& resource : *listed) devices.insert(resource.name);
    }
  }
  for (const auto& [name, device_class] : question.context.cluster.get<DeviceClass>().all())
    devices.insert(validators::resource_of_class(name, *device_class));
  for (const std::string& name : devices) {
    if (is_device(name)) bounds.push_back({name, Quantity::unlimited()});
  }
  for (const validators::QueueLimit& limit : validators::limits_of(*queue.in_tree, question.user)) {
    if (limit.most.name != "pods") merge(bounds, limit.most.name, limit.most.amount, Merge::kSmaller);
  }
  return {Prober(job, std::move(bounds), question).offer({})};
}

}  // namespace usher::inspect::fit
