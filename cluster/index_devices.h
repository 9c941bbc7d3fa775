#pragma once

#include <memory>

#include "view/cluster_view.h"
#include "view/device_index.h"

namespace usher::cluster {

// From the view's ResourceSlices, DeviceClasses and nodes. Null if either of the first two is unknown.
std::shared_ptr<const DeviceIndex> index_devices(const ClusterView& view);

}  // namespace usher::cluster
