#pragma once

#include <list>
#include <optional>

#include "workload/embedded_yaml.h"
#include "workload/path.h"
#include "workload/recipe.h"

namespace usher {

// Builds pod templates as a kind's controller does, and owns them. The rules then read a pod like any other, and
// Value::built_from() leads each finding back to the line that the user wrote.
class PodBuilder {
 public:
  // Each pod may copy the whole object, so these keep the cost of an object linear.
  static constexpr std::size_t kMostPods = 256;
  static constexpr std::size_t kMostValues = 200'000;

  struct Pod {
    const Value* pod_template = nullptr;
    // A part of it is in an object that usher does not see, or in a string that it cannot read.
    bool is_partial = false;
  };

  // Nothing if the recipe makes no pod of `role`, or if the limits above are reached.
  std::optional<Pod> build(const Recipe& recipe, const Value& role, const PathScope& scope, Parameters parameters);
  // A map as it is, or the map that a string holds. Absent for anything else.
  const Value& map_in(const Value& field, Parameters parameters);
  // Whether build() has left out a pod because of the limits.
  bool is_cut_short() const { return is_cut_short_; }

 private:
  class Assembly;

  Document values_;
  std::list<EmbeddedYaml> strings_;
  NameIndex index_;
  std::size_t pods_ = 0;
  std::size_t spent_ = 0;
  bool is_cut_short_ = false;
};

}  // namespace usher
