#pragma once

#include <vector>

#include "policy/setting.h"
#include "view/node_pools.h"

namespace usher::policy {

// From `nodes.pools`.
std::vector<DescribedPool> read_pools(const Setting& list);

}  // namespace usher::policy
