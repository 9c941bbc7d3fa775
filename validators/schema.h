#pragma once

#include <string_view>
#include <vector>

#include "schema/schema.h"
#include "view/cluster_view.h"
#include "workload/kinds.h"

namespace usher {
struct CustomResourceDefinition;
}

namespace usher::validators {

// The schema in force: a kind's CRD where the cluster or the files have shown it, and else usher's own table.
// It must not outlive the view.
class Schema {
 public:
  explicit Schema(const ClusterView& cluster) : cluster_(&cluster) {}

  // Null where neither has this version of the kind.
  const schema::Type* type_of(const Kind& kind, std::string_view api_version) const;
  // Null if it is not known, and for Kubernetes' own kinds.
  const CustomResourceDefinition* definition_of(const Kind& kind) const;
  // Whether all of the cluster's CRDs are known, and the kind's is not among them.
  bool lacks(const Kind& kind) const;

 private:
  const ClusterView* cluster_;
};

// The name of the kind's CRD.
std::string definition_name(const Kind& kind);

}  // namespace usher::validators
