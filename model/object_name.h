#pragma once

#include <string>

namespace usher::model {

// A cluster object that a rule looked for.
struct ObjectName {
  enum class Kind { kLocalQueue, kClusterQueue, kCohort, kResourceFlavor, kTopology, kVolcanoQueue };

  Kind kind = Kind::kLocalQueue;
  std::string namespace_name;  // the namespace; empty if the kind has none
  std::string name;
  bool operator==(const ObjectName&) const = default;
};

}  // namespace usher::model
