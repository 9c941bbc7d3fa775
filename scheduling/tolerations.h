#pragma once

#include "scheduling/demand.h"
#include "scheduling/supply.h"

namespace usher::scheduling {

enum class SeenBy { kKueue, kScheduler };

// The one answer to "is this taint tolerated?". A toleration that usher cannot see gets the benefit of the doubt.
class Tolerations {
 public:
  // Kueue adds the tolerations of the pod set's flavor. Without `flavor`, those of any flavor of the queue count.
  Tolerations(const Supply& supply, const PodSetDemand& pods, SeenBy seen_by, const ResourceFlavor* flavor = nullptr)
      : supply_(supply), own_(pods.tolerations), seen_by_(seen_by), flavor_(flavor) {}

  bool tolerate(const Taint& taint) const;
  // Removes each node with a taint that is not tolerated. Returns the first such taint, or null if no node had one.
  const Taint* keep_tolerated(NodeSet& nodes) const;

 private:
  bool added_by_kueue(const Taint& taint) const;

  const Supply& supply_;
  const PodTolerations& own_;
  SeenBy seen_by_;
  const ResourceFlavor* flavor_;
};

}  // namespace usher::scheduling
