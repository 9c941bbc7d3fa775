#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "cluster/collections.h"
#include "cluster/node_record.h"
#include "model/cluster_view.h"
#include "policy/schedulers.h"

namespace usher::cluster {

// What a ClusterQueue or Cohort states for one resource of one flavor.
struct Share {
  std::string flavor;
  std::string resource;
  model::Quantity nominal;
  model::Quantity borrowing_limit = model::Quantity::unlimited();
  model::Quantity lending_limit = model::Quantity::unlimited();
};

// A ClusterQueue or a Cohort, as a member of the cohort above it.
struct Member {
  std::string parent;
  std::vector<Share> shares;
};

struct ClusterQueueRecord {
  model::ClusterQueue queue;  // without what depends on other objects
  Member member;              // its shares are in the order of the queue's quotas
  std::vector<std::string> admission_checks;
};

struct AdmissionCheckRecord {
  std::string controller;
  bool inactive = false;
};

struct NamespaceRecord {
  model::Labels labels;
  model::Labels annotations;
};

// The requests that a container gets where it states none.
struct LimitRangeRecord {
  model::Resources default_requests;
};

// Of two defaults for one resource either may apply, and only the smaller is safe to refuse by.
void keep_smaller(model::Resources& defaults, const model::Resources& more);

inline constexpr std::string_view kPolicyGroupKey = "service.policyGroup";
inline constexpr std::string_view kProcessNamespacesKey = "admissionController.filtering.processNamespaces";
inline constexpr std::string_view kBypassNamespacesKey = "admissionController.filtering.bypassNamespaces";
using ConfigData = std::map<std::string, std::string, std::less<>>;

// The large ones are held by pointer, since there may be 50,000 of the small ones.
using Record = std::variant<model::LocalQueue, std::shared_ptr<const ClusterQueueRecord>, Member, model::ResourceFlavor,
                            model::Topology, AdmissionCheckRecord, NamespaceRecord, LimitRangeRecord, NodePointer,
                            policy::VolcanoQueue, std::shared_ptr<const model::KueueSettings>, ConfigData>;

// `object` comes from cut_down().
Record read_record(Collection collection, const model::Value& object, NodeReader& nodes);

}  // namespace usher::cluster
