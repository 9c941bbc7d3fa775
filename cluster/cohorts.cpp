#include "cluster/cohorts.h"

#include <fmt/core.h>

#include <algorithm>

namespace usher::cluster {
namespace {

// The most that a member with `total` of its own can get, where its parent can get `above`.
Quantity most_below(Quantity above, Quantity total, Quantity borrowing_limit, Quantity lending_limit) {
  const Quantity kept = total > lending_limit ? total - lending_limit : Quantity();
  return std::min(kept + above, total + borrowing_limit);
}

template <class Groups, class Visit>
void for_each_quota(Groups& groups, Visit visit) {
  for (auto& group : groups) {
    for (auto& flavor : group.flavors) {
      for (auto& quota : flavor.quotas) visit(flavor.flavor, quota);
    }
  }
}

}  // namespace

CohortForest::CohortForest(const ClusterView& view) {
  const auto objects = view.get<usher::Cohort>();
  if (!objects) return;
  for (const auto& [name, object] : objects.all()) {
    Cohort& cohort = named(name);
    for_each_quota(object->resource_groups, [&](std::string_view flavor, const Quota& quota) {
      cohort.pools[{flavor, quota.resource}] = {quota.nominal, quota.borrowing_limit, quota.lending_limit};
    });
    if (object->parent.empty()) continue;
    cohort.parent = &named(object->parent);
    cohort.parent->children.push_back(&cohort);
  }
  for (const auto& [name, queue] : view.get<ClusterQueue>().all()) {
    if (queue->parent.empty()) continue;
    Cohort& cohort = named(queue->parent);
    for_each_quota(queue->resource_groups, [&](std::string_view flavor, const Quota& quota) {
      Quantity& total = cohort.pools[{flavor, quota.resource}].total;
      total = total + std::min(quota.nominal, quota.lending_limit);
    });
  }
  lend_upwards();
}

CohortForest::Cohort& CohortForest::named(std::string_view name) {
  Cohort& cohort = cohorts_[name];
  cohort.name = name;
  return cohort;
}

void CohortForest::lend_upwards() {
  // Walking down from the roots never enters a cycle.
  std::vector<Cohort*> order;
  for (auto& [name, cohort] : cohorts_) {
    if (cohort.parent == nullptr) order.push_back(&cohort);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Cohort& cohort = *order[i];
    order.insert(order.end(), cohort.children.begin(), cohort.children.end());
  }
  std::ranges::reverse(order);
  for (Cohort* cohort : order) {
    cohort->rooted = true;
    if (cohort->parent == nullptr) continue;
    for (const auto& [key, pool] : cohort->pools) {
      Quantity& total = cohort->parent->pools[key].total;
      total = total + std::min(pool.total, pool.lending_limit);
    }
  }
}

void CohortForest::complete(ClusterQueue& queue) const {
  const std::string& parent = queue.parent;
  std::vector<const Cohort*> chain;  // outermost first; empty where the cohorts give no bound
  const auto found = parent.empty() ? cohorts_.end() : cohorts_.find(parent);
  if (found != cohorts_.end() && found->second.rooted) {
    for (const Cohort* cohort = &found->second; cohort != nullptr; cohort = cohort->parent) chain.push_back(cohort);
    std::ranges::reverse(chain);
    for (const Cohort* cohort : chain) queue.cohorts.emplace_back(cohort->name);
  } else if (!parent.empty()) {
    queue.cohorts.push_back(parent);
    if (found != cohorts_.end()) {
      queue.inactive_because = fmt::format("the parents of its cohort {} form a cycle", quote(parent));
    }
  }

  for_each_quota(queue.resource_groups, [&](std::string_view flavor, Quota& quota) {
    Quantity above = Quantity::unlimited();
    for (const Cohort* cohort : chain) {
      const Pool& pool = cohort->pools.at({flavor, quota.resource});
      above = cohort->parent == nullptr ? pool.total
                                        : most_below(above, pool.total, pool.borrowing_limit, pool.lending_limit);
    }
    quota.most =
        parent.empty() ? quota.nominal : most_below(above, quota.nominal, quota.borrowing_limit, quota.lending_limit);
  });
}

}  // namespace usher::cluster
