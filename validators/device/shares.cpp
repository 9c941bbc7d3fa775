#include "validators/device/shares.h"

#include <charconv>

#include "scheduling/gpu_shares.h"
#include "validators/device/claims.h"
#include "validators/queue/tree/claims.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

using scheduling::GpuShare;

// 0 unless it is a whole number above that.
std::int64_t share_amount(const Value& field) {
  constexpr std::int64_t kMost = 1 << 30;
  return std::min(Quantity::parse(field.text()).value_or(Quantity()).holds(Quantity::units(1)), kMost);
}

std::vector<GpuShare> read_hami_shares(const PodSet& pods) {
  constexpr std::int64_t kAll = 100;
  std::vector<GpuShare> shares;
  for (const Value& container : (*pods.spec)["containers"].items()) {
    const Value& limits = container["resources"]["limits"];
    const std::int64_t percent = std::min(share_amount(limits[kHamiPercentage]), kAll);
    const GpuShare share{.gpus = std::max<std::int64_t>(share_amount(limits[scheduling::kGpu]), 1),
                         .memory = share_amount(limits[kHamiMemory]),
                         .fraction = percent > 0 ? static_cast<double>(percent) / kAll : 1,
                         .cores = std::min(share_amount(limits[kHamiCores]), kAll),
                         .container = container.index()};
    if (share_amount(limits[scheduling::kGpu]) + share.memory + percent + share.cores > 0) shares.push_back(share);
  }
  return shares;
}

std::vector<GpuShare> read_kai_shares(const PodSet& pods) {
  const StringMap& annotations = pods.metadata.annotations;
  const std::optional<double> fraction = parse_fraction(annotations[kKaiFraction].text());
  const std::int64_t memory = share_amount(annotations[kKaiMemory]);
  if (!fraction && memory == 0) return {};
  return {{.gpus = std::max<std::int64_t>(share_amount(annotations[kKaiDevices]), 1),
           .memory = memory,
           .fraction = fraction.value_or(1)}};
}

// Each vendor has its own names for a device's memory and cores, and an administrator can change them.
bool is_named_like_a_share(std::string_view resource) {
  const auto has = [&](std::string_view word) { return resource.find(word) != std::string_view::npos; };
  return has("vgpu") || has("mem") || has("core") || has("gpu-") || resource.ends_with("/priority");
}

}  // namespace

bool goes_to_hami(const Subject& subject, const PodSet& pods) {
  constexpr std::string_view kOptOut = "hami.io/webhook";
  if (subject.cluster.nodes == nullptr || subject.cluster.nodes->shared_gpus.empty()) return false;
  if (const std::string_view named = trees::scheduler_of(subject.workload.owner_of(pods), pods); !named.empty())
    return named.starts_with("hami");
  const Namespace* space = subject.known<Namespace>().find(subject.workload.namespace_name);
  return pods.metadata.labels[kOptOut].text() != "ignore" &&
         (space == nullptr || label_value(space->labels, kOptOut) != "ignore");
}

bool goes_to_kai(const Subject& subject, const PodSet& pods) {
  return trees::scheduler_of(subject.workload.owner_of(pods), pods) == "kai-scheduler";
}

std::optional<double> parse_fraction(std::string_view text) {
  double fraction = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), fraction);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  return is_number && fraction > 0 && fraction < 1 ? std::optional(fraction) : std::nullopt;
}

const Value& kai_node_pool(const Subject& subject, const PodSet& pods) {
  const Value& own = subject.workload.metadata.labels[kKaiNodePool];
  const Value& label = own.is_string() ? own : pods.metadata.labels[kKaiNodePool];
  const bool counts =
      label.is_string() && goes_to_kai(subject, pods) && subject.cluster.nodes->keys.contains(kKaiNodePool);
  return counts ? label : Value::absent();
}

void read_devices(const Subject& subject, const PodSet& pods, PodSetDemand& demand) {
  demand.devices.claims = subject.get<read_claims>(pods);
  const bool by_hami = goes_to_hami(subject, pods);
  const bool by_other = by_hami || !trees::scheduler_of(subject.workload.owner_of(pods), pods).empty();
  if (by_hami) {
    demand.devices.shares = read_hami_shares(pods);
  } else if (by_other && goes_to_kai(subject, pods)) {
    demand.devices.shares = read_kai_shares(pods);
    demand.devices.shared_by = scheduling::DeviceDemand::SharedBy::kKai;
  }
  if (!by_other && subject.known<DeviceClass>().size() == 0) return;
  std::erase_if(demand.requests, [&](const Resource& one) {
    if (one.name.find('/') == std::string::npos) return false;
    // Another scheduler may hand out shares of a device that no node lists.
    if (by_other && is_named_like_a_share(one.name) && (by_hami || !subject.cluster.nodes->offers.contains(one.name)))
      return true;
    return may_come_from_class(subject, one);
  });
}

}  // namespace usher::validators
