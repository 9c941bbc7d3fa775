#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "diagnostic/decision.h"
#include "view/cluster_view.h"

namespace usher::cluster {

using ViewPointer = std::shared_ptr<const ClusterView>;

struct ResourceStatus {
  std::string_view resource;  // from a fixed table, so it is safe as a metric label
  bool synced = false;
  std::string problem;
  bool absent = false;  // its CRD is not installed, which is no fault
};

// Where a server gets its ClusterView. Any thread may call it.
class Source {
 public:
  virtual ~Source() = default;

  virtual ViewPointer view() const = 0;
  // Whether the first lists have ended or timed out.
  virtual bool settled() const = 0;
  // Whether the API server has been out of reach for so long that the view knows nothing of the cluster.
  virtual bool cut_off() const { return false; }
  virtual std::vector<ResourceStatus> status() const = 0;
  virtual std::uint64_t rebuilds() const = 0;
  // Reads these objects again from the API server, briefly. Calls `done` once, on any thread: with a view that has
  // them as they are now, or with null if no answer came.
  virtual void confirm(std::vector<ObjectName> names, std::function<void(ViewPointer)> done) = 0;
};

// Told of each change in a watch's health, on any thread.
using WatchLog = std::function<void(std::string_view resource, std::string_view event)>;

struct SourceOptions {
  std::vector<std::string> files;
  bool live = false;
  std::string kubeconfig;  // empty: KUBECONFIG, ~/.kube/config, or the pod's service account
  std::string context;
  std::string kueue_config_map = "kueue-system/kueue-manager-config";
  std::string yunikorn_namespace = "yunikorn";
  // NAMESPACE/NAME of the ConfigMaps that the webhook may read as parameters of admission policies.
  std::vector<std::string> policy_parameters;
  WatchLog log;
};

// A source that watches the cluster, or holds what the files say, or knows nothing.
// Throws std::runtime_error for a file or kubeconfig that it cannot read; never for an API server that is away.
std::unique_ptr<Source> open_source(const SourceOptions& options);

}  // namespace usher::cluster
