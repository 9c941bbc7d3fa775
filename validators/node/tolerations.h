#pragma once

#include "model/cluster_view.h"
#include "model/report.h"
#include "model/workload.h"

namespace usher::validators {

class Subject;

// The one answer to "is this taint tolerated?". A toleration that usher cannot see gets the benefit of the doubt.
class Tolerations {
 public:
  // Kueue reads the pod template. The scheduler reads the pod, to which controllers and admission plugins have added.
  enum class SeenBy { kKueue, kScheduler };

  // Kueue adds the tolerations of the pod set's flavor. Without `flavor`, those of any flavor of the queue count.
  Tolerations(const Subject& subject, const model::PodSet& pods, SeenBy seen_by,
              const model::ResourceFlavor* flavor = nullptr)
      : subject_(subject), pods_(pods), seen_by_(seen_by), flavor_(flavor) {}

  bool tolerate(const model::Taint& taint) const;
  // Removes each node with a taint that is not tolerated. Returns the first such taint, or null if no node had one.
  const model::Taint* keep_tolerated(model::NodeSet& nodes) const;

 private:
  bool added_by_kueue(const model::Taint& taint) const;
  bool added_to_the_pod(const model::Taint& taint) const;

  const Subject& subject_;
  const model::PodSet& pods_;
  SeenBy seen_by_;
  const model::ResourceFlavor* flavor_;
};

// "key=value:NoSchedule"
std::string describe(const model::Taint& taint);

// Adds the remedy that drops an entry of a nodeSelector, or an expression of node affinity, to the report's last
// finding.
void advise_dropping(const model::Value& requirement, model::Report& report);
// Adds the remedy that tolerates the taint to the report's last finding.
void advise_toleration(const model::PodSet& pods, const model::Taint& taint, model::Report& report);

}  // namespace usher::validators
