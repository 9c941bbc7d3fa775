#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/collections.h"
#include "cluster/index_nodes.h"
#include "cluster/records.h"
#include "model/cluster_view.h"

namespace usher::cluster {

// Records of the objects that describe a cluster, from which views are made. Each collection starts unknown.
// A function that returns bool says whether a view would now differ.
class Store {
 public:
  // The key of an object in its collection. `space` is for an object that names no namespace.
  static std::string key_of(Collection collection, const model::Value& object, std::string_view namespace_name = {});
  static std::string key_of(Collection collection, std::string_view namespace_name, std::string_view name);

  // Throws std::runtime_error for a ConfigMap whose content cannot be read.
  bool put(Collection collection, const model::Value& object, std::string_view namespace_name = {});
  // As `kubectl apply` would: a Namespace keeps the labels and annotations that the object does not mention.
  void apply(Collection collection, const model::Value& object, std::string_view namespace_name);
  // YuniKorn's queues.yaml without a ConfigMap around it. Throws std::runtime_error if it cannot be read.
  void put_yunikorn_file(std::string_view text, std::string_view file);
  bool erase(Collection collection, const std::string& key);
  bool contains(Collection collection, const std::string& key) const;
  bool empty(Collection collection) const { return tables_[collection].entries.empty(); }

  // A list replaces a collection in place, so that memory does not double: sweep() drops what was not put since mark().
  void mark(Collection collection);
  bool sweep(Collection collection);

  // An object that a watch has yet to report. drop_provisional() leaves it alone once it has been put().
  bool put_provisional(Collection collection, const model::Value& object);
  bool drop_provisional(Collection collection, const std::string& key);

  bool set_known(Collection collection, bool known);
  bool known(Collection collection) const { return tables_[collection].known; }
  // The objects are a running cluster's, directly or through a snapshot.
  void set_live() { live_ = true; }

  std::vector<NodePointer> nodes() const;
  NodeLayout node_layout() const;
  // Why YuniKorn's queues cannot be read; empty if they can, or if there are none.
  const std::string& yunikorn_problem();

  // Its cost does not depend on the number of nodes.
  std::shared_ptr<const model::ClusterView> view(std::shared_ptr<const model::NodeIndex> node_index);
  std::shared_ptr<const model::ClusterView> view() { return view(index_nodes(nodes(), node_layout())); }

 private:
  struct Entry {
    Record record;
    std::size_t fingerprint = 0;
    bool marked = false;
    bool provisional = false;
  };

  struct Table {
    std::map<std::string, Entry> entries;
    bool known = false;
  };

  // Calls `visit(key, record)` for each object of a collection, unless that is unknown.
  template <class T, class Visit>
  void for_each(Collection collection, Visit visit) const;
  template <class T>
  std::optional<model::ByName<T>> by_name(Collection collection) const;

  bool changed(Collection collection);
  model::ByName<model::ClusterQueue> cluster_queues() const;
  void apply_admission_check(const std::string& name, model::ClusterQueue& queue) const;
  void read_yunikorn();

  PerCollection<Table> tables_;
  NodeReader node_reader_;
  bool live_ = false;

  // Reading YuniKorn's file costs too much to repeat for each view.
  bool yunikorn_changed_ = false;
  std::shared_ptr<const model::QueueTree> yunikorn_;
  std::shared_ptr<const model::QueueTree> yunikorn_file_;
  model::YuniKornRule::Matcher yunikorn_namespaces_;
  std::string yunikorn_problem_;
};

}  // namespace usher::cluster
