#pragma once

#include <string>

#include "scheduling/claim_fit.h"

namespace usher::scheduling {

// Why a pod's claims are met on none of its nodes.
struct DeviceShortage {
  enum class Kind {
    kTooLarge,       // the claim has `count` devices, which is more than one may
    kNoDevices,      // of the class
    kSelectorFails,  // with `error`, on some of `sorts`
    kNotSelected,    // `selector` is false for all of `sorts`
    kTainted,        // all that match are, as the first of `sorts` is
    kTooFew,         // no node has more than `count`
    kConstraint,     // no more than `count` of `sorts` on one node have one value
    kNotTogether,    // each request can be met by itself
    kElsewhere,      // only on other nodes; the pod's own have `count` at most
  };

  Kind kind = Kind::kNotTogether;
  std::size_t claim = 0;
  // The first alternative stands for all, if none can be met.
  const DeviceRequest* request = nullptr;
  const DeviceAlternative* alternative = nullptr;
  const DeviceConstraint* constraint = nullptr;
  const cel::Program* selector = nullptr;
  std::string error;
  std::int64_t count = 0;
  std::vector<const DeviceSort*> sorts;
};

// `nodes` are those that the scheduler would try, none of which the fit leaves. Null stands for any node.
DeviceShortage find_device_shortage(const DeviceIndex& index, const ClaimFit& fit, const NodeSet* nodes);

}  // namespace usher::scheduling
