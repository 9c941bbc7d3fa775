#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cluster/node_record.h"
#include "view/node_index.h"

namespace usher::cluster {

// What a node index depends on besides the nodes: the levels of each Topology.
using NodeLayout = std::map<std::string, std::vector<std::string>>;

// Null, for unknown, if there is no node. Nodes are numbered in the order given.
std::shared_ptr<const NodeIndex> index_nodes(std::span<const NodePointer> nodes, const NodeLayout& layout);

}  // namespace usher::cluster
