#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/quantity.h"
#include "base/selectors.h"
#include "base/text.h"
#include "view/collection.h"

// The records of Kueue's objects.
namespace usher {

inline constexpr std::string_view kKueueGroup = "kueue.x-k8s.io";

constexpr Collection kueue_collection(std::string_view kind, std::string_view resource, std::string_view fields,
                                      std::string_view purpose, Collection::Scope scope = Collection::Scope::kCluster) {
  const bool had_alpha = kind == "Cohort" || kind == "Topology";
  return {resource, kKueueGroup, had_alpha ? "v1beta2 v1beta1 v1alpha1" : "v1beta2 v1beta1",
          kind,     resource,    scope,
          fields,   purpose,     kind != "WorkloadPriorityClass"};
}

struct LocalQueue {
  static constexpr Collection kCollection = kueue_collection(
      "LocalQueue", "localqueues", "metadata(annotations(usher.internal/help)) spec(clusterQueue stopPolicy)",
      "the queue that a workload names", Collection::Scope::kNamespace);
  static LocalQueue read(const Value& object);

  std::string cluster_queue;
  bool on_hold = false;
  std::string help;
};

struct Quota {
  std::string resource;
  Quantity nominal;
  Quantity most;  // with all that it could ever borrow; unlimited where no bound is known
  Quantity borrowing_limit = Quantity::unlimited();
  Quantity lending_limit = Quantity::unlimited();
};

struct FlavorQuotas {
  std::string flavor;
  std::vector<Quota> quotas;
};

struct ResourceGroup {
  std::vector<std::string> covered;
  std::vector<FlavorQuotas> flavors;
};

struct Cohort {
  static constexpr Collection kCollection =
      kueue_collection("Cohort", "cohorts", "spec(parentName parent resourceGroups)", "what a queue can borrow");
  static Cohort read(const Value& object);

  std::string parent;
  std::vector<ResourceGroup> resource_groups;
};

struct ClusterQueue {
  static constexpr Collection kCollection =
      kueue_collection("ClusterQueue", "clusterqueues",
                       "metadata(deletionTimestamp annotations(usher.internal/help)) spec(cohortName cohort "
                       "namespaceSelector stopPolicy admissionChecks "
                       "admissionChecksStrategy resourceGroups flavorFungibility)",
                       "quota, flavors and the namespaces that a queue takes");
  static ClusterQueue read(const Value& object);

  std::string parent;
  std::vector<ResourceGroup> resource_groups;
  std::optional<std::vector<Requirement>> namespace_selector;  // nothing selects no namespace
  std::vector<std::string> admission_checks;
  bool on_hold = false;
  bool avoids_borrowing = false;  // it tries the later flavors before it borrows in an earlier one
  std::string help;

  // These follow from other objects, as Quota::most does. A view has them filled in.
  std::vector<std::string> cohorts;  // outermost first
  std::string inactive_because;      // such as: its AdmissionCheck "a" does not exist
  bool nodes_come_later = false;     // it has an admission check that provisions nodes, or may do so
  // Or it has one that does so only for the pod sets that request one of these.
  std::vector<std::string> provisioned_resources;
  bool runs_elsewhere = false;  // it has a MultiKueue admission check, or may have one

  // Setting each quota to 0 is a common way to pause a queue.
  bool has_no_quota_at_all() const;
};

struct ResourceFlavor {
  static constexpr Collection kCollection = kueue_collection(
      "ResourceFlavor", "resourceflavors", "spec(nodeLabels nodeTaints(key value effect) tolerations topologyName)",
      "the nodes behind a quota");
  static ResourceFlavor read(const Value& object);

  Labels node_labels;
  std::vector<Taint> taints;
  std::vector<Toleration> tolerations;
  std::string topology;
};

struct Topology {
  static constexpr Collection kCollection =
      kueue_collection("Topology", "topologies", "spec(levels)", "the levels that a pod set may ask for");
  static Topology read(const Value& object);

  std::vector<std::string> levels;  // widest first
};

struct AdmissionCheck {
  static constexpr Collection kCollection =
      kueue_collection("AdmissionCheck", "admissionchecks",
                       "spec(controllerName parameters(name)) status(conditions=Active(type status))",
                       "whether nodes come on demand, or work runs elsewhere");
  static AdmissionCheck read(const Value& object);

  std::string controller;
  std::string parameters;  // the name of the controller's own object
  bool inactive = false;
};

struct ProvisioningRequestConfig {
  static constexpr Collection kCollection{.name = "provisioningrequestconfigs",
                                          .group = kKueueGroup,
                                          .versions = "v1beta2 v1beta1",
                                          .kind = "ProvisioningRequestConfig",
                                          .resource = "provisioningrequestconfigs",
                                          .fields = "spec(provisioningClassName managedResources)",
                                          .purpose = "whether an admission check adds nodes"};
  static ProvisioningRequestConfig read(const Value& object);

  bool adds_nodes = true;
  std::vector<std::string> managed_resources;  // none means all
};

struct WorkloadPriorityClass {
  static constexpr Collection kCollection =
      kueue_collection("WorkloadPriorityClass", "workloadpriorityclasses", "", "whether a workload's priority exists");
};

// What Kueue's own configuration says about which work and which resources need quota.
struct KueueSettings {
  static constexpr Collection kCollection{
      .name = "kueue-config",
      .versions = "v1",
      .kind = "ConfigMap",
      .resource = "configmaps",
      .scope = Collection::Scope::kOneObject,
      .fields =
          "namespace managedJobsNamespaceSelector manageJobsWithoutQueueName featureGates "
          "integrations(frameworks externalFrameworks) resources(quotaCheckStrategy excludeResourcePrefixes "
          "transformations(input strategy multiplyBy outputs) deviceClassMappings)",
      .purpose = "which kinds, namespaces and resources Kueue manages",
      .implied_by_files = true};
  // From the Configuration inside the ConfigMap.
  static KueueSettings read(const Value& configuration);

  // Each unit of `input` is also charged as `outputs`, times the pod's request for `multiply_by` if it has one.
  struct Transformation {
    std::string input;
    std::string multiply_by;
    Resources outputs;
  };

  std::vector<std::string> excluded_prefixes;
  std::vector<Transformation> transformations;
  std::vector<std::string> replaced_resources;  // inputs of a Replace transformation
  struct DeviceMapping {
    std::string resource;
    bool counts_devices = true;  // or else it charges a capacity of theirs
  };
  ByName<DeviceMapping> device_class_mappings;  // by class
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

}  // namespace usher
