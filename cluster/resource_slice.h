#pragma once

#include <memory>
#include <string>
#include <vector>

#include "view/device_index.h"
#include "view/volumes.h"

namespace usher::cluster {

// All that is kept of a ResourceSlice. A large cluster has tens of thousands of devices, so their traits are packed
// into text, and those that all devices of a slice have are kept once.
struct ResourceSlice {
  static constexpr Collection kCollection{.name = "resourceslices",
                                          .group = kDeviceGroup,
                                          .versions = kDeviceVersions,
                                          .kind = "ResourceSlice",
                                          .resource = "resourceslices",
                                          .fields =
                                              "spec(driver pool nodeName nodeSelector allNodes "
                                              "devices(name attributes capacity taints(key value effect) "
                                              "allowMultipleAllocations nodeName nodeSelector allNodes "
                                              "basic(attributes capacity taints(key value effect) "
                                              "allowMultipleAllocations nodeName nodeSelector allNodes)))",
                                          .purpose = "the devices that nodes have"};
  static ResourceSlice read(const Value& object);

  // The nodes that can use a device: the one that is named, else those that meet a term, else all.
  struct Reach {
    std::string node_name;
    NodeTerms labels;
    NodeTerms fields;  // one for each of `labels`
    bool operator==(const Reach&) const = default;
  };
  // Devices that differ in nothing but their traits.
  struct Batch {
    Reach reach;
    std::vector<Taint> taints;
    bool serves_many_claims = false;
    std::vector<std::string> own_traits;  // of each device
  };

  std::string driver;
  std::string pool;
  std::int64_t generation = 0;
  std::int64_t slices_in_pool = 0;
  std::shared_ptr<const std::string> common_traits;
  std::vector<Batch> batches;
};

// Calls `visit(kind and name, value)` for each trait in a packed text. The first byte of a name is its
// DeviceTrait::Kind.
template <class Visit>
void unpack_traits(std::string_view packed, Visit visit) {
  for (std::size_t at = 0; at < packed.size();) {
    const std::size_t middle = packed.find('\0', at);
    const std::size_t end = packed.find('\0', middle + 1);
    visit(packed.substr(at, middle - at), packed.substr(middle + 1, end - middle - 1));
    at = end + 1;
  }
}

}  // namespace usher::cluster
