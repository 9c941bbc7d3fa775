#include "scheduling/device_fit.h"

#include <algorithm>

#include "scheduling/claim_fit.h"
#include "scheduling/gpu_shares.h"

namespace usher::scheduling {

void DeviceFit::keep_usable(NodeSet& nodes) const {
  if (claims && claims->failure_among(nodes) != nullptr) nodes.clear();
  keep_holding(nodes, 1);
}

void DeviceFit::keep_holding(NodeSet& nodes, std::int64_t pods) const {
  if (claims) claims->held.keep_holding(nodes, pods);
  if (shares) shares->keep_holding(nodes, pods);
}

std::int64_t DeviceFit::held_by(NodeNumber node) const {
  return std::min(claims ? claims->held.held_by(node) : PodsPerNode::kAny,
                  shares ? shares->held_by(node) : PodsPerNode::kAny);
}

std::optional<DeviceFit> find_device_fit(const Supply& supply, const PodSetDemand& pods) {
  DeviceFit fit;
  if (!pods.devices.claims.empty() && supply.devices != nullptr)
    fit.claims = fit_claims(*supply.devices, pods.devices.claims);
  if (!pods.devices.shares.empty()) fit.shares = fit_gpu_shares(*supply.nodes, pods.devices);
  return fit.claims || fit.shares ? std::optional(std::move(fit)) : std::nullopt;
}

}  // namespace usher::scheduling
