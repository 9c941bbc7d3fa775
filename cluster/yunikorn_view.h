#pragma once

#include <string>
#include <string_view>

#include "view/cluster_view.h"

namespace usher::cluster {

// Whether usher needs this key of YuniKorn's ConfigMaps.
bool yunikorn_reads(std::string_view key);

// Fills in the view's YuniKorn members from its ConfigMaps. Returns why the queues cannot be read, if they cannot.
std::string add_yunikorn(ClusterView& view);

}  // namespace usher::cluster
