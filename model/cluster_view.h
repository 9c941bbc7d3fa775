#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/node_index.h"
#include "model/quantity.h"
#include "model/queue_rules.h"
#include "model/selectors.h"
#include "model/text.h"

namespace usher::model {

class QueueTree;

struct LocalQueue {
  std::string cluster_queue;
  bool on_hold = false;
};

struct Quota {
  std::string resource;
  Quantity nominal;
  Quantity most;  // with all that it could ever borrow; unlimited where no bound is known
};

struct FlavorQuotas {
  std::string flavor;
  std::vector<Quota> quotas;
};

struct ResourceGroup {
  std::vector<std::string> covered;
  std::vector<FlavorQuotas> flavors;
};

struct ClusterQueue {
  std::vector<std::string> cohorts;                            // outermost first
  std::string cohort_without_object;                           // the outermost one, if it is only named
  std::optional<std::vector<Requirement>> namespace_selector;  // nothing selects no namespace
  std::vector<ResourceGroup> resource_groups;
  std::string inactive_because;  // such as: its cohort "a" is its own ancestor
  bool on_hold = false;
  bool nodes_come_later = false;  // it has an admission check that provisions nodes, or may do so
  bool runs_elsewhere = false;    // it has a MultiKueue admission check, or may have one
};

struct ResourceFlavor {
  Labels node_labels;
  std::vector<Taint> taints;
  std::vector<Toleration> tolerations;
  std::string topology;
};

struct Topology {
  std::vector<std::string> levels;  // widest first
};

// What Kueue's own configuration says about which work and which resources need quota.
struct KueueSettings {
  std::vector<std::string> excluded_prefixes;
  std::vector<std::string> replaced_resources;  // inputs of a Replace transformation, and what device classes stand for
  bool ignores_undeclared = false;
  // Kueue leaves other namespaces alone. Nothing: the default, all but kube-system and kueue-system.
  std::optional<std::vector<Requirement>> managed_namespaces;
  // `integrations.frameworks`, such as batch/job. Nothing where the file lists none.
  std::optional<std::vector<std::string>> frameworks;
  // `integrations.externalFrameworks`, such as Foo.v1.example.com.
  std::vector<std::string> external_frameworks;
  bool manages_jobs_without_queue = false;
  ByName<bool> feature_gates;  // those that the file sets
};

// What the rules know of a cluster. Nothing, or null, means unknown, which is not the same as empty.
struct ClusterView {
  bool live = false;
  std::optional<ByName<ByName<LocalQueue>>> local_queues;  // by namespace, then name
  std::optional<ByName<ClusterQueue>> cluster_queues;
  std::optional<ByName<ResourceFlavor>> flavors;
  std::optional<ByName<Topology>> topologies;
  ByName<Labels> namespaces;  // one that is not here is unknown
  // Only the annotations that a scheduler's placement reads.
  ByName<Labels> namespace_annotations;
  // By namespace: what its LimitRanges give a container that requests nothing of a resource.
  ByName<Resources> default_requests;
  bool limit_ranges_unknown = false;
  std::optional<KueueSettings> kueue;
  std::shared_ptr<const NodeIndex> nodes;
  std::shared_ptr<const QueueTree> yunikorn;
  // Whether YuniKorn's webhook takes the pods of a namespace, going by its name. Null without YuniKorn's ConfigMaps.
  YuniKornRule::Matcher yunikorn_namespaces;
  std::shared_ptr<const QueueTree> volcano;
};

}  // namespace usher::model
