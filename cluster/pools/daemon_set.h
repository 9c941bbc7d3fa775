#pragma once

#include "base/value.h"
#include "view/collection.h"
#include "view/node_pools.h"

namespace usher::cluster {

struct DaemonSetRecord {
  static constexpr Collection kCollection{
      .name = "daemonsets",
      .group = "apps",
      .versions = "v1",
      .kind = "DaemonSet",
      .resource = "daemonsets",
      .scope = Collection::Scope::kNamespace,
      .fields =
          "spec(template(spec(nodeSelector affinity(nodeAffinity(requiredDuringSchedulingIgnoredDuringExecution)) "
          "tolerations containers(resources) initContainers(resources restartPolicy))))",
      .purpose = "how much of each node is taken, so that advice leaves room for it",
      .matters_in_all_namespaces = true};
  static DaemonSetRecord read(const Value& object);

  NodeDaemon pod;
};

}  // namespace usher::cluster
