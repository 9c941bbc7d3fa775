#pragma once

#include <string>
#include <string_view>

namespace usher {

// Describes the objects of one kind that usher reads from a cluster. The watches, snapshots, the chart's RBAC and the
// manual's table all come from these descriptions.
//
// A record type has `static constexpr Collection kCollection` and `static T read(const Value& object)`, and one line in
// cluster/collections.cpp.
struct Collection {
  enum class Scope {
    kCluster,
    kNamespace,
    kOneObject,  // one ConfigMap, known by its name
  };

  std::string_view name;  // in metrics, logs and snapshots
  std::string_view group;
  std::string_view versions;  // newest first, with spaces between
  std::string_view kind;
  std::string_view resource;
  Scope scope = Scope::kCluster;
  // All that read() gets to see, besides the name: "spec(a b(c))" keeps spec.a and spec.b.c, also in each item of a
  // list. "conditions=Ready(status)" keeps only the items of that type.
  std::string_view fields;
  std::string_view purpose;
  // Any --cluster files are taken to hold all objects of this kind, even if they hold none. Without this, the kind is
  // known only from files that hold one, or from a snapshot that says it was read.
  bool implied_by_files = false;
  // Only commands ask for it, with the user's rights, and only for metadata. No snapshot holds it.
  bool names_only = false;
  // Its objects bear on the work of every namespace, so a command lists it everywhere or not at all.
  bool matters_in_all_namespaces = false;
};

// One object of a collection. Without a name, it stands for all of them in the namespace.
struct ObjectName {
  const Collection* collection = nullptr;
  std::string namespace_name;  // empty unless the collection's scope is kNamespace
  std::string name;
  bool operator==(const ObjectName&) const = default;
};

template <class T>
ObjectName object_name(std::string_view name = {}, std::string_view namespace_name = {}) {
  const bool namespaced = T::kCollection.scope == Collection::Scope::kNamespace;
  return {&T::kCollection, std::string(namespaced ? namespace_name : ""), std::string(name)};
}

}  // namespace usher
