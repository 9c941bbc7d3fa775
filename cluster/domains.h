#pragma once

#include <span>
#include <string>

#include "cluster/node_record.h"
#include "view/node_index.h"

namespace usher::cluster {

// `levels` are label keys, widest first. A domain is a whole path, so "rack-1" of one block is not "rack-1" of another.
NodeIndex::Domains find_domains(std::span<const NodePointer> nodes, std::span<const std::string> levels);

}  // namespace usher::cluster
