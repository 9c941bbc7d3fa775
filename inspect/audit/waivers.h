#pragma once

#include <string>
#include <vector>

#include "diagnostic/decision.h"
#include "policy/policy.h"
#include "view/cluster_view.h"

namespace usher::inspect::audit {

// One of the policy's waivers that an administrator should look at.
struct StaleWaiver {
  const Waiver* waiver = nullptr;
  bool has_ended = false;  // else it waives nothing

  // house/gpu-cap for Job/train in ml, until 2027-03-31 (the reason)
  std::string text() const;
};

// Learns which waivers still hide a finding.
class WaiverSurvey {
 public:
  explicit WaiverSurvey(const Policy& policy);

  void add(const Value& object, const Decision& decision, const ClusterView& view);
  // A survey of one namespace cannot tell that a waiver for others is idle.
  std::vector<StaleWaiver> stale(const std::string& only_namespace) const;

 private:
  const Policy& policy_;
  Policy without_waivers_;
  std::vector<bool> is_used_;
};

}  // namespace usher::inspect::audit
