#pragma once

#include <string_view>

#include "scheduling/supply.h"

// How large a pod can be beside the pods that DaemonSets put on each node. This is for advice: a finding goes by the
// whole node, since a pod of a higher priority may push a daemon off it.
namespace usher::scheduling {

// The most of a resource that a pod can request on the largest of these nodes. Where no DaemonSet is known to take CPU
// or memory there, it leaves a usual amount for those that usher does not see.
Quantity largest_request(const Supply& supply, const NodeSet& nodes, std::string_view resource);
// The same for a node of the template that has `size` of the resource.
Quantity largest_request(const Supply& supply, const NodeTemplate& nodes, std::string_view resource, Quantity size);

}  // namespace usher::scheduling
