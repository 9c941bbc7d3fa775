#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/release.h"
#include "base/text.h"

namespace usher {

// What is kept of any cluster object.
struct StoredObject {
  std::shared_ptr<const Release> release;  // null unless it bears a mark
  // These two are for the cluster::Store that made it.
  std::size_t fingerprint = 0;
  mutable bool missing_from_list = false;
};

template <class T>
struct Stored : StoredObject {
  T record;
};

// The objects of one collection. Views share a table, and each of its namespaces, until that changes.
struct Table {
  struct Objects {
    std::map<std::string, std::shared_ptr<const StoredObject>, std::less<>> by_name;
    std::uint64_t generation = 0;
  };

  ByName<std::shared_ptr<Objects>> by_namespace;  // under "" where the kind has no namespace
  bool known_everywhere = false;
  std::set<std::string, std::less<>> known_namespaces;
  std::uint64_t generation = 0;

  bool is_known_in(std::string_view namespace_name) const {
    return known_everywhere || known_namespaces.contains(namespace_name);
  }
  // Empty where they are unknown.
  const Objects& objects_in(std::string_view namespace_name) const {
    static const Objects none;
    const auto* objects = is_known_in(namespace_name) ? find(by_namespace, namespace_name) : nullptr;
    return objects == nullptr ? none : **objects;
  }
};

// The records of one collection in one namespace. They may be unknown, which is not the same as having none:
// a rule may report that an object is missing only if lacks() says so.
template <class T>
class Known {
 public:
  Known(const Table& table, std::string_view namespace_name)
      : objects_(&table.objects_in(namespace_name)), known_(table.is_known_in(namespace_name)) {}

  explicit operator bool() const { return known_; }
  std::size_t size() const { return objects_->by_name.size(); }
  bool lacks(std::string_view name) const { return known_ && find(name) == nullptr; }

  const T* find(std::string_view name = {}) const {
    const auto found = objects_->by_name.find(name);
    return found == objects_->by_name.end() ? nullptr : &record_of(*found->second);
  }

  // Both are in order of name.
  auto all() const {
    return std::views::transform(objects_->by_name, [](const auto& entry) {
      return std::pair<std::string_view, const T*>(entry.first, &record_of(*entry.second));
    });
  }
  std::vector<std::string_view> names() const {
    std::vector<std::string_view> names;
    names.reserve(size());
    for (const auto& entry : objects_->by_name) names.emplace_back(entry.first);
    return names;
  }

 private:
  static const T& record_of(const StoredObject& object) { return static_cast<const Stored<T>&>(object).record; }

  const Table::Objects* objects_;
  bool known_;
};

}  // namespace usher
