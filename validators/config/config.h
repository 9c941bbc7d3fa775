#pragma once

#include "diagnostic/decision.h"
#include "validators/request.h"

// The family `config` judges the administrator's Kueue objects, not workloads.
namespace usher::validators {

struct ConfigSubject {
  const Value& object;
  const Collection& collection;
  std::string_view name;
  std::string_view namespace_name;
  const Policy& policy;
  const ClusterView& cluster;

  template <class T>
  bool is() const {
    return &collection == &T::kCollection;
  }
  // Null unless the nodes are known, and today's nodes prove something.
  const NodeIndex* nodes() const { return policy.nodes.all_on_demand ? nullptr : cluster.nodes.get(); }
};

// Adds the findings about one of these objects to `decision`. Does nothing for any other kind.
void judge_config(const Request& request, const Context& context, Decision& decision);

}  // namespace usher::validators
