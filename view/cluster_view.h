#pragma once

#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "view/collection.h"
#include "view/known.h"
#include "view/kueue.h"
#include "view/namespaces.h"
#include "view/node_index.h"
#include "view/node_pools.h"
#include "view/queue_rules.h"

namespace usher {

class DeviceIndex;
class QueueTree;

// What the rules know of a cluster at one moment. It never changes, and threads share it.
struct ClusterView {
  // The objects are a running cluster's, directly or through a snapshot.
  bool live = false;
  std::map<const Collection*, std::shared_ptr<const Table>> tables;

  // These are built from many objects each. Null means unknown.
  std::shared_ptr<const NodeIndex> nodes;
  std::shared_ptr<const NodePools> pools;  // null also where nothing adds nodes
  std::shared_ptr<const std::vector<NodeDaemon>> daemons;
  std::shared_ptr<const DeviceIndex> devices;
  std::shared_ptr<const QueueTree> yunikorn;
  std::shared_ptr<const QueueTree> volcano;
  std::shared_ptr<const QueueTree> kai;
  // Whether YuniKorn's webhook takes the pods of a namespace, going by its name.
  YuniKornRule::Matcher yunikorn_namespaces;

  // The namespace is ignored for a kind that has none.
  template <class T>
  Known<T> get(std::string_view namespace_name = {}) const {
    return {table(T::kCollection), T::kCollection.scope == Collection::Scope::kNamespace ? namespace_name : ""};
  }
  const Table& table(const Collection& collection) const;
  // In order. Only those in which the collection has an object.
  std::vector<std::string_view> namespaces_with(const Collection& collection) const;
  const KueueSettings* kueue_settings() const { return get<KueueSettings>().find(); }
  // Whether that object, or one of those that the name stands for, is part of `release`.
  bool is_part_of(const ObjectName& name, const Release& release) const;
};

}  // namespace usher
