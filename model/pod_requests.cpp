#include <algorithm>

#include "model/text.h"
#include "model/workload.h"

namespace usher::model {
namespace {

// Real pods name a handful. Past this the rest is left out, which keeps the work linear and errs towards admitting.
constexpr std::size_t kMostResources = 64;
constexpr std::size_t kUsualResources = 4;

// Merges `amount` into the entry for `name`, which starts at zero.
template <class Merge>
void merge_into(Resources& resources, std::string_view name, Quantity amount, Merge merge) {
  const auto found = std::ranges::find(resources, name, &Resource::name);
  if (found != resources.end()) {
    found->amount = merge(found->amount, amount);
  } else if (resources.size() < kMostResources) {
    resources.push_back({std::string(name), amount});
  }
}

template <class Merge>
void merge_all(Resources& resources, const Resources& more, Merge merge) {
  for (const Resource& resource : more) merge_into(resources, resource.name, resource.amount, merge);
}

Quantity larger(Quantity left, Quantity right) { return std::max(left, right); }
Quantity earlier(Quantity left, Quantity /*right*/) { return left; }
Quantity later(Quantity /*left*/, Quantity right) { return right; }

// A missing request is filled from the defaults, or else from the limit.
Resources requested_in(const Value& resources, const Resources& defaults) {
  Resources requests;
  requests.reserve(kUsualResources);
  const auto fill_from = [&](const Value& map) {
    for (const Value& entry : map.members()) {
      if (std::ranges::find(requests, entry.key(), &Resource::name) != requests.end()) continue;
      if (const auto amount = Quantity::parse(entry.text())) merge_into(requests, entry.key(), *amount, earlier);
    }
  };
  fill_from(resources["requests"]);
  merge_all(requests, defaults, earlier);
  fill_from(resources["limits"]);
  return requests;
}

// Spark writes memory as the JVM does: 512m and 4g are binary multiples.
std::optional<Quantity> java_memory(std::string_view text) {
  std::string amount = lower(text);
  if (amount.ends_with('b')) amount.pop_back();
  const std::size_t unit = amount.empty() ? std::string_view::npos : std::string_view("kmgtp").find(amount.back());
  if (unit == std::string_view::npos) return std::nullopt;
  amount.back() = "KMGTP"[unit];
  return Quantity::parse(amount + 'i');
}

// A TrainJob's trainer and a Spark role state what they need outside any container.
Resources requested_by_role(const Value& role, const Resources& defaults) {
  Resources requests =
      role["resourcesPerNode"].is_set() ? requested_in(role["resourcesPerNode"], defaults) : Resources();
  if (const auto cores = Quantity::parse(role["coreRequest"].text())) merge_into(requests, "cpu", *cores, later);
  if (const auto memory = java_memory(role["memory"].text())) merge_into(requests, "memory", *memory, later);
  if (const auto gpus = Quantity::parse(role.at("gpu.quantity").text()); gpus && role.at("gpu.name").is_string()) {
    merge_into(requests, role.at("gpu.name").string(), *gpus, later);
  }
  return requests;
}

}  // namespace

Resources pod_requests(const PodSet& pods, const Resources& defaults) {
  const Value& spec = *pods.spec;
  Resources running;
  Resources starting;
  for (const Value& container : spec["initContainers"].items()) {
    Resources needed = requested_in(container["resources"], defaults);
    merge_all(needed, running, std::plus());
    if (container["restartPolicy"].string() == "Always") running = needed;
    merge_all(starting, needed, larger);
  }
  for (const Value& container : spec["containers"].items()) {
    Resources needed = requested_in(container["resources"], defaults);
    if (running.empty()) running.swap(needed);
    merge_all(running, needed, std::plus());
  }
  merge_all(running, starting, larger);

  if (const Value& for_pod = spec["resources"]; for_pod.is_set()) {
    // A pod-level limit stands in only for what no container requests.
    merge_all(running, read_resources(for_pod["limits"]), earlier);
    merge_all(running, read_resources(for_pod["requests"]), later);
  }
  merge_all(running, read_resources(spec["overhead"]), std::plus());
  if (!pods.complete) merge_all(running, requested_by_role(*pods.role, defaults), later);
  for (Resource& resource : running) {
    if (resource.name != "cpu") resource.amount = resource.amount.whole_units();
  }
  return running;
}

}  // namespace usher::model
