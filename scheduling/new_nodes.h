#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scheduling/template_fit.h"

// What the pools of a Supply could add to the nodes that exist. `fit` is the pods' fit on those.
namespace usher::scheduling {

struct DeviceFit;

// Whether a pool whose shape nobody knows might make a node for the pods, if there is such a pool.
bool unknown_shape_fits(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit);
// The pools of unknown shape, as a person would look them up.
std::vector<std::string_view> pools_of_unknown_shape(const Supply& supply);
// Whether any pool could make a node that takes one of the pods, which have no usable node today.
bool could_get_new_node(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit);

// Whether any pool could make a node with these labels.
bool could_make_node_with(const Supply& supply, const Labels& labels);

// The address of a NodeTemplate or a NodeGroup, to tell whether two pod sets draw on the same one.
using PoolId = const void*;
using PoolIds = std::vector<PoolId>;

// How many of the pods the nodes would hold if each pool grew as far as it may.
struct Growth {
  std::int64_t held = 0;
  PoolIds pools;  // that could make a node for the pods
  // The template that holds the most, and the limit of it that is reached, unless that is its number of nodes.
  const NodeTemplate* largest = nullptr;
  const Resource* limit = nullptr;
};
// Counts no further than `enough`, and then leaves the rest of the answer incomplete. `devices` bounds today's nodes
// and their copies; what devices another node will have is unknown.
Growth find_growth(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit, const DeviceFit* devices,
                   std::int64_t most_per_node, std::int64_t enough);

// The pool that comes nearest to making a node for pods that get none.
struct NearestPool {
  const NodeTemplate* nodes = nullptr;
  PoolObstacle::Kind kind = PoolObstacle::Kind::kStopped;
  Requirement requirement;
  const Taint* taint = nullptr;
  Resource request;
  Quantity most;
  // The pods' selectors name one of its own labels.
  bool is_aimed_at = false;
};
std::optional<NearestPool> find_nearest_pool(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit);

// The values that the template's nodes can have for a key. None if it does not list them.
std::vector<std::string_view> values_of(const NodeTemplate& nodes, std::string_view key);
// The cluster's templates, then the policy's.
std::vector<const NodeTemplate*> templates_of(const Supply& supply);

}  // namespace usher::scheduling
