#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/collections.h"
#include "cluster/index_nodes.h"
#include "view/cluster_view.h"

namespace usher::cluster {

// Records of the objects that describe a cluster, from which views are made. Each collection starts unknown.
// A function that returns bool says whether a view would now differ.
class Store {
 public:
  Store();
  Store(Store&&) = default;
  Store& operator=(Store&&) = default;
  // A store with the same records, which changes without changing this one. It copies no record.
  Store fork();

  // `namespace_name` is for an object that names none.
  static ObjectName name_of(const Collection& collection, const Value& object, std::string_view namespace_name = {});

  // Throws std::runtime_error for a ConfigMap whose content cannot be read.
  bool put(const Collection& collection, const Value& object, std::string_view namespace_name = {});
  // As `kubectl apply` would: a Namespace keeps the labels and annotations that the object does not mention.
  void apply(const Collection& collection, const Value& object, std::string_view namespace_name);
  // YuniKorn's queues.yaml without a ConfigMap around it. Throws std::runtime_error if it cannot be read.
  void put_yunikorn_file(std::string_view text, std::string_view file);
  bool erase(const ObjectName& name);
  // The objects that `name` stands for, known or not.
  std::vector<ObjectName> stored(const ObjectName& name) const;
  template <class T>
  Known<T> get() const {
    return {table(T::kCollection), {}};
  }
  // In all namespaces, if `namespace_name` is empty.
  std::size_t count(const Collection& collection, std::string_view namespace_name) const;

  // A list replaces a collection in place, so that memory does not double: sweep() drops what was not put since mark().
  void mark(const Collection& collection);
  bool sweep(const Collection& collection);

  bool set_known(const Collection& collection, bool known);
  void set_known_in(const Collection& collection, std::string_view namespace_name);
  bool known(const Collection& collection) const { return table(collection).known_everywhere; }
  void set_live() { last_.live = true; }

  std::vector<NodePointer> nodes() const;
  NodeLayout node_layout() const;
  // Why YuniKorn's queues cannot be read; empty if they can, or if there are none.
  const std::string& yunikorn_problem();

  // Its cost depends only on what has changed since the last one.
  std::shared_ptr<const ClusterView> view(std::shared_ptr<const NodeIndex> node_index);
  std::shared_ptr<const ClusterView> view() { return view(index_nodes(nodes(), node_layout())); }

 private:
  Store(const Store&) = default;

  const Table& table(const Collection& collection) const { return *tables_.at(&collection); }
  const StoredObject* find(const ObjectName& name) const;
  // Each copies what a view or a fork may hold, once.
  Table& writable(const Collection& collection);
  Table::Objects& writable(const Collection& collection, const std::string& namespace_name);
  void stop_writing_in_place();

  std::map<const Collection*, std::shared_ptr<Table>> tables_;
  // Tables of this generation are held by this store alone.
  std::uint64_t generation_ = 0;

  // The last view, and the tables from which it was made.
  ClusterView last_;
  std::map<const Collection*, std::shared_ptr<Table>> last_tables_;
  std::shared_ptr<const QueueTree> yunikorn_file_;
  std::string yunikorn_problem_;
};

}  // namespace usher::cluster
