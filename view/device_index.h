#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/text.h"
#include "view/devices.h"
#include "view/node_set.h"

namespace usher {

// An attribute or a capacity of a device.
struct DeviceTrait {
  enum class Kind : char {
    kString = 's',
    kInteger = 'i',
    kBoolean = 'b',
    kVersion = 'v',
    kOther = 'o',  // an attribute of a type that is newer than usher. It is opaque
    kCapacity = 'c',
  };

  Kind kind = Kind::kString;
  std::string name;  // with its domain
  std::string value;
  // A trait with very many values, such as a UUID, is unknown to selectors. `value` then only tells which devices of
  // one node have the same, and is empty where that is not known.
  bool is_opaque = false;

  std::string_view domain() const { return std::string_view(name).substr(0, name.find('/')); }
  std::string_view short_name() const { return std::string_view(name).substr(name.find('/') + 1); }
};

// Devices that no selector or constraint can tell apart.
struct DeviceSort {
  std::string driver;
  std::vector<DeviceTrait> traits;  // in order of name
  std::vector<Taint> taints;
  bool is_on_one_node = true;
  bool serves_many_claims = false;

  const DeviceTrait* attribute(std::string_view name) const;
};

// What one sort of device is to one alternative of a request.
enum class DeviceMatch : std::uint8_t { kOutsideClass, kNotSelected, kError, kTainted, kPerhaps, kYes };

// Selectors run in order, the class's first, until one is false or fails.
struct DeviceSelection {
  DeviceMatch match = DeviceMatch::kYes;
  const cel::Program* selector = nullptr;  // that ended it
  std::size_t selectors_passed = 0;
  std::string error;
};

// The cluster's devices by sort, and its nodes by the devices that they reach. So a selector runs once for each sort,
// and the search for an allocation once for each group of nodes.
class DeviceIndex {
 public:
  struct Stock {
    std::uint32_t sort = 0;
    std::int64_t count = 0;
    auto operator<=>(const Stock&) const = default;
  };
  struct Group {
    PackedNodes nodes;  // empty if the cluster's nodes are unknown
    std::vector<Stock> stock;
    bool may_have_more = false;  // a pool's slices are not all there
  };

  DeviceIndex(std::size_t nodes, std::vector<DeviceSort> device_sorts, std::vector<Group> node_groups,
              ByName<DeviceClass> device_classes);

  std::size_t node_count;
  std::vector<DeviceSort> sorts;
  std::vector<Group> groups;
  ByName<DeviceClass> classes;

  // One for each sort. Selectors use up `steps`, and after that any device may match. The class has to exist.
  static constexpr std::int64_t kSelectorSteps = 1'000'000;
  std::vector<DeviceSelection> select(const DeviceAlternative& asked, std::int64_t& steps) const;

  // Many workloads have the same claims, so the index keeps the answers for some. An answer has to keep alive
  // whatever its key has the address of.
  using Key = std::vector<std::uintptr_t>;
  std::shared_ptr<const void> recall(const Key& key) const;
  void remember(Key key, std::shared_ptr<const void> answer) const;

 private:
  struct Variables;
  std::shared_ptr<const Variables> variables_;
  mutable std::mutex mutex_;
  mutable std::map<Key, std::shared_ptr<const void>> answers_;
};

}  // namespace usher
