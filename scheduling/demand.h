#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/quantity.h"
#include "base/selectors.h"
#include "scheduling/device_demand.h"

// What a workload asks of a cluster. A Demand borrows its text and requirements from whoever made it. It is cheap to
// copy, so that a caller can ask what would happen with other counts or requests.
namespace usher::scheduling {

// One term of required node affinity. All its requirements hold on one node.
struct NodeTerm {
  std::vector<const Requirement*> labels;
  std::vector<Requirement> fields;  // `matchFields`, which can only test the node's name
};

// Something that ties pods to some of the nodes, besides their nodeSelector and node affinity.
struct NodeConstraint {
  enum class Source { kNodeName, kRuntimeClass, kVolume, kSpreadConstraint, kPodAffinity, kNodePool };

  Source source = Source::kNodeName;
  std::size_t position = 0;  // among the pod's volumes, spread constraints or affinity terms
  // A node must meet all the requirements of one term.
  std::vector<std::vector<Requirement>> terms;
};

// Something that limits how the pods of one set share nodes or domains.
struct Spacing {
  enum class Kind { kHostPort, kAntiAffinity, kAffinity, kSpread, kClaimForOnePod };
  // The nodes whose domains a spread constraint compares.
  enum class Counts { kSelected, kTolerated, kAll };

  Kind kind = Kind::kHostPort;
  std::size_t position = 0;  // among the pod's terms, spread constraints or volumes
  std::string_view topology_key;
  std::vector<std::size_t> shared_with;  // other pod sets that have this anti-affinity term, and that it selects
  std::int64_t max_skew = 1;
  std::int64_t min_domains = 1;
  Counts counts = Counts::kSelected;
};

// What a pod set asks of Kueue's topology-aware scheduling.
struct TopologyDemand {
  // Groups of `size` pods, each within one domain of `level`.
  struct Slice {
    std::string_view level;
    std::int64_t size = 1;
  };

  bool is_asked = false;
  // False if the annotations contradict each other or cannot all be seen. Any flavor may then do.
  bool is_clear = true;
  std::optional<std::string_view> level;
  bool level_is_required = false;
  std::vector<Slice> slices;  // widest first
  // A leader and its workers have the same group, and are placed together.
  std::optional<std::string_view> group;
};

// Kueue reads the pod template. The scheduler reads the pod, to which controllers and admission plugins have added.
struct PodTolerations {
  std::span<const Toleration> in_template;
  std::vector<Toleration> added_to_pod;
  // There may be more than these, so that any taint may be tolerated.
  bool template_is_unknown = false;
  bool pod_is_unknown = false;
};

struct PodSetDemand {
  // Both are nothing where the number is not known.
  std::optional<std::int64_t> count = 1;
  std::optional<std::int64_t> least_admitted = 1;
  // How many must have a node at the same time. The others may take turns.
  std::int64_t at_once = 1;
  // All its pods run while those of the other such sets do.
  bool runs_together = false;

  // What one pod takes of a node as the scheduler counts, of a domain as Kueue counts, and of a queue's quota.
  Resources requests;
  Resources kueue_requests;
  Resources charges;
  DeviceDemand devices;
  // The pods may request more than is listed, as with a device claim.
  bool may_request_more = false;

  std::vector<const Requirement*> selector;
  // A queue's default label, which the pods get too late for Kueue to choose a flavor by it.
  const Requirement* default_label = nullptr;
  std::vector<NodeTerm> affinity;  // alternatives
  std::vector<NodeConstraint> constraints;
  // No node could meet the selector and the affinity together.
  bool contradicts_itself = false;
  // The policy or an admission check says that nodes are made for such pods, and not of what shape.
  bool gets_nodes_on_demand = false;

  PodTolerations tolerations;
  std::vector<Spacing> spacing;
  TopologyDemand topology;
};

struct Demand {
  std::vector<PodSetDemand> pod_sets;
  // Kueue admits each pod by itself, as it does a Deployment's.
  bool pods_admitted_alone = false;
  // The workload is one pod of a group of this many, which Kueue admits together.
  std::optional<std::int64_t> pod_group_size;

  std::size_t position_of(const PodSetDemand& pods) const { return static_cast<std::size_t>(&pods - pod_sets.data()); }
};

}  // namespace usher::scheduling
