#pragma once

#include "view/cluster_view.h"
#include "workload/report.h"
#include "workload/workload.h"

namespace usher::validators {

class Subject;

// The one answer to "is this taint tolerated?". A toleration that usher cannot see gets the benefit of the doubt.
class Tolerations {
 public:
  // Kueue reads the pod template. The scheduler reads the pod, to which controllers and admission plugins have added.
  enum class SeenBy { kKueue, kScheduler };

  // Kueue adds the tolerations of the pod set's flavor. Without `flavor`, those of any flavor of the queue count.
  Tolerations(const Subject& subject, const PodSet& pods, SeenBy seen_by, const ResourceFlavor* flavor = nullptr)
      : subject_(subject), pods_(pods), seen_by_(seen_by), flavor_(flavor) {}

  bool tolerate(const Taint& taint) const;
  // Removes each node with a taint that is not tolerated. Returns the first such taint, or null if no node had one.
  const Taint* keep_tolerated(NodeSet& nodes) const;

 private:
  bool added_by_kueue(const Taint& taint) const;
  bool added_to_the_pod(const Taint& taint) const;

  const Subject& subject_;
  const PodSet& pods_;
  SeenBy seen_by_;
  const ResourceFlavor* flavor_;
};

// "key=value:NoSchedule"
std::string describe(const Taint& taint);

// Adds the remedy that drops an entry of a nodeSelector, or an expression of node affinity, to the report's last
// finding.
void advise_dropping(const Value& requirement, Report& report);
// Adds the remedy that tolerates the taint to the report's last finding.
void advise_toleration(const PodSet& pods, const Taint& taint, Report& report);

}  // namespace usher::validators
