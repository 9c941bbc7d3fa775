#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/selectors.h"
#include "view/collection.h"

// The records that tie a pod's volumes to some of the nodes.
namespace usher {

// A node must meet all the requirements of one term. No term at all means any node.
using NodeTerms = std::vector<std::vector<Requirement>>;

struct PersistentVolumeClaim {
  static constexpr Collection kCollection{.name = "persistentvolumeclaims",
                                          .versions = "v1",
                                          .kind = "PersistentVolumeClaim",
                                          .resource = "persistentvolumeclaims",
                                          .scope = Collection::Scope::kNamespace,
                                          .fields = "spec(storageClassName volumeName accessModes)",
                                          .purpose = "whether a pod's claim exists, and who may share it"};
  static PersistentVolumeClaim read(const Value& object);

  std::string storage_class;
  std::string volume;  // empty until it is bound
  bool for_one_pod = false;
};

struct PersistentVolume {
  static constexpr Collection kCollection{.name = "persistentvolumes",
                                          .versions = "v1",
                                          .kind = "PersistentVolume",
                                          .resource = "persistentvolumes",
                                          .fields = "spec(storageClassName nodeAffinity)",
                                          .purpose = "the nodes that can reach a bound volume"};
  static PersistentVolume read(const Value& object);

  std::string storage_class;
  NodeTerms nodes;
};

struct StorageClass {
  static constexpr Collection kCollection{
      .name = "storageclasses",
      .group = "storage.k8s.io",
      .versions = "v1",
      .kind = "StorageClass",
      .resource = "storageclasses",
      .fields =
          "allowedTopologies provisioner metadata(annotations(storageclass.kubernetes.io/is-default-class "
          "storageclass.beta.kubernetes.io/is-default-class))",
      .purpose = "which is the default, and the nodes for which a volume can be made"};
  static StorageClass read(const Value& object);

  NodeTerms nodes;
  bool may_be_default = false;
};

}  // namespace usher
