#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/gap.h"
#include "cluster/source.h"
#include "cluster/store.h"
#include "kube/client.h"
#include "kube/list.h"
#include "workload/kinds.h"

namespace usher::cluster {

struct ParameterName;

// Where to read the collections that have namespaces.
struct ReadScope {
  std::vector<std::string> namespaces;
  // Read all namespaces where the user may, and only the ones above where not.
  bool prefers_all = false;
  // Also the names of ConfigMaps and Secrets, in the namespaces above.
  bool with_names = false;
  // The command has something to say even if none of this may be read.
  bool may_be_empty = false;
};

// If YuniKorn's ConfigMaps were read, but its queues cannot be.
std::optional<Gap> yunikorn_gap(Store& store);

// Reads a cluster once, for a command. What the user may not read, or the cluster does not have, is a Gap. Any other
// failure throws std::runtime_error, since a verdict without the data would mislead.
class Reader {
 public:
  using Visitor = std::function<void(const Value& object)>;

  explicit Reader(SourceOptions options);

  // Told how many objects of a resource have been read so far.
  std::function<void(std::string_view resource, std::size_t count)> progress;

  // Of the kubeconfig's context.
  const std::string& default_namespace() const { return client_.config().namespace_name; }

  // All that a view is made of. `visit` is shown each object, and null where a collection starts or starts over.
  Store read_store(std::vector<Gap>& gaps, const ReadScope& scope,
                   const std::function<void(const Collection&, const Value*)>& visit = {});

  // Each object has its apiVersion and kind. `begin` is called before the first, and again if the list starts over.
  std::optional<Gap> list(const kube::Query& query, const std::function<void()>& begin, const Visitor& visit);

  // For the objects of a kind, in each version that the cluster has of its group. No namespace means all of them.
  kube::Query query_of(const Kind& kind, const std::string& namespace_name);
  // The cluster's short names for a resource, such as "deploy".
  std::vector<std::string> short_names_of(const Kind& kind);
  // Nothing if there is no such object. Throws kube::ApiError if it may not be read.
  std::optional<Document> get(const Kind& kind, const std::string& namespace_name, const std::string& name);

 private:
  std::optional<Gap> read_collection(const Collection& collection, const ReadScope& scope,
                                     const std::function<void()>& begin, const Visitor& visit);
  std::optional<Gap> read_definitions(const std::function<void()>& begin, const Visitor& visit);
  void read_parameters(Store& store, std::vector<Gap>& gaps, const ReadScope& scope, const Visitor& visit);
  std::optional<Gap> read_parameter(const ParameterName& name, const ReadScope& scope, const Visitor& visit);
  std::vector<std::string> versions_of(const std::string& group);
  std::optional<Document> fetch(const std::string& target);

  SourceOptions options_;
  kube::Client client_;
  kube::Session session_;
  std::optional<Document> groups_;
};

}  // namespace usher::cluster
