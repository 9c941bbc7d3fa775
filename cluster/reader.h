#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/source.h"
#include "cluster/store.h"
#include "kube/client.h"
#include "kube/list.h"
#include "model/kinds.h"

namespace usher::cluster {

// Something that could not be read.
struct Gap {
  std::string resource;
  std::string cause;
  int status = 0;  // the API server's, if it refused

  // Its CRD is not installed, which is no fault.
  bool absent() const { return status == kube::kNotFound; }
};

// If YuniKorn's ConfigMaps were read, but its queues cannot be.
std::optional<Gap> yunikorn_gap(Store& store);

// Reads a cluster once, for a command. Each function throws std::runtime_error if the cluster cannot be reached or
// does not accept the credentials.
class Reader {
 public:
  using Visitor = std::function<void(const model::Value& object)>;

  explicit Reader(SourceOptions options);

  // Told how many objects of a resource have been read so far.
  std::function<void(std::string_view resource, std::size_t count)> progress;

  // Of the kubeconfig's context.
  const std::string& default_namespace() const { return client_.config().namespace_name; }

  // All that a view is made of. With `space`, LocalQueues and LimitRanges are read in that namespace alone, which takes
  // fewer rights, so the view is of use only there.
  Store read_store(std::vector<Gap>& gaps, const std::string& namespace_name = {});

  // Each object has its apiVersion and kind. `begin` is called before the first, and again if the list starts over.
  std::optional<Gap> list(const kube::Query& query, std::string_view kind, const std::function<void()>& begin,
                          const Visitor& visit);
  std::optional<Gap> list(Collection collection, const std::function<void()>& begin, const Visitor& visit,
                          const std::string& namespace_name = {});

  // For the objects of a kind, in each version that the cluster has of its group. An empty `space` is all of them.
  kube::Query query_of(const model::Kind& kind, const std::string& namespace_name);
  // The cluster's short names for a resource, such as "deploy".
  std::vector<std::string> short_names_of(const model::Kind& kind);
  // Nothing if there is no such object. Throws kube::ApiError if it may not be read.
  std::optional<model::Document> get(const model::Kind& kind, const std::string& namespace_name,
                                     const std::string& name);

 private:
  std::vector<std::string> versions_of(const std::string& group);
  std::optional<model::Document> fetch(const std::string& target);

  SourceOptions options_;
  kube::Client client_;
  kube::Session session_;
  std::optional<model::Document> groups_;
};

}  // namespace usher::cluster
