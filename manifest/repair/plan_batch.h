#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <unordered_set>

#include "manifest/repair/plan.h"

namespace usher::manifest {

// Plans that can be made in one go.
class PlanBatch {
 public:
  // False if it gets in the way of one that is there.
  bool takes(const Plan& plan) const {
    if (around_rearranged_.contains(plan.rearranges)) return false;
    for (const Value* map = plan.rearranges; map != nullptr; map = map->parent()) {
      if (rearranged_.contains(map)) return false;
    }
    return std::ranges::none_of(plan.edits, [&](const Edit& edit) { return collides(edit); });
  }

  // The plan must outlive the batch.
  void add(const Plan& plan) {
    for (const Edit& edit : plan.edits) edits_[edit.begin] = &edit;
    hold_place_for(plan);
  }

  // For a plan that has to wait. A later move must not overtake it, since both may want one key.
  void hold_place_for(const Plan& plan) {
    rearranged_.insert(plan.rearranges);
    for (const Value* map = plan.rearranges; map != nullptr; map = map->parent()) around_rearranged_.insert(map);
  }

 private:
  bool collides(const Edit& edit) const {
    const auto after = edits_.upper_bound(std::max(edit.begin + 1, edit.end) - 1);
    if (after == edits_.begin()) return false;
    const Edit& other = *std::prev(after)->second;
    return other != edit && (other.begin >= edit.begin || other.end > edit.begin);
  }

  std::map<std::size_t, const Edit*> edits_;
  std::unordered_set<const Value*> rearranged_;
  std::unordered_set<const Value*> around_rearranged_;
};

}  // namespace usher::manifest
