#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace usher {
struct DeviceClaim;
}

namespace usher::scheduling {

struct ClaimDemand {
  enum class Source {
    kTemplate,          // each pod gets a claim of its own
    kSharedClaim,       // all pods that name it use the same devices
    kExtendedResource,  // that a DeviceClass backs
  };

  std::shared_ptr<const DeviceClaim> devices;
  Source source = Source::kTemplate;
  std::string_view name;  // of the template, the claim or the resource

  bool is_shared() const { return source == Source::kSharedClaim; }
};

// A part of each of some GPUs.
struct GpuShare {
  std::int64_t gpus = 1;
  std::int64_t memory = 0;  // MiB. If this is 0, `fraction` says how much
  double fraction = 1;
  std::int64_t cores = 0;     // percent
  std::size_t container = 0;  // that asks HAMi for it
};

// What one pod needs of devices that a node does not list as allocatable.
struct DeviceDemand {
  enum class SharedBy { kHami, kKai };

  std::vector<ClaimDemand> claims;
  std::vector<GpuShare> shares;
  SharedBy shared_by = SharedBy::kHami;

  bool empty() const { return claims.empty() && shares.empty(); }
};

}  // namespace usher::scheduling
