#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "scheduling/node_fit.h"
#include "view/node_pools.h"

namespace usher::scheduling {

// One thing that keeps a pool from making a node for a pod.
struct PoolObstacle {
  // From the slightest to the gravest.
  enum class Kind { kStopped, kTaint, kSize, kLimit, kLabel };

  Kind kind = Kind::kStopped;
  const Requirement* requirement = nullptr;  // the pod's, for kLabel
  const Taint* taint = nullptr;
  const Resource* request = nullptr;  // for kSize and kLimit
  Quantity most;                      // what one node, or all together, may have of that
};

// One pod held against one template.
struct TemplateFit {
  int obstacles = 0;
  PoolObstacle gravest;
  // The pod's requirements that the template meets with a label of its own, and no cloud's. They show what was meant.
  int labels_aimed_at = 0;
  std::int64_t pods_per_node = 0;  // where there is no obstacle
};

// Holds one pod, with what its flavors add, against node templates.
class TemplateFitter {
 public:
  // The results point into the fitter, the pods and the templates.
  TemplateFitter(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit);

  // Under the affinity term that comes nearest. A pod with very many requirements is taken to fit.
  TemplateFit fit(const NodeTemplate& nodes) const;
  // The positions of the templates that are worth a look. It leaves out only those that do not fit.
  NodeSet candidates(const NodePools& pools) const;

 private:
  using Requirements = std::vector<const Requirement*>;

  TemplateFit fit_under(const NodeTemplate& nodes, const Requirements& requirements) const;
  void check_labels(const NodeTemplate& nodes, const Requirements& requirements, TemplateFit& fit) const;
  void check_size(const NodeTemplate& nodes, const Requirements& requirements, TemplateFit& fit) const;
  Quantity largest_known_type(const NodeTemplate& nodes, const Requirements& requirements,
                              std::string_view resource) const;
  bool is_undefined(const NodeTemplate& nodes, std::string_view key) const;

  const Supply& supply_;
  const PodSetDemand& pods_;
  Tolerations tolerations_;
  std::vector<Requirement> from_flavors_;
  // A node must meet all the requirements of one of these. Empty if there are too many.
  std::vector<Requirements> alternatives_;
};

}  // namespace usher::scheduling
