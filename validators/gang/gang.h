#pragma once

#include <functional>
#include <optional>

#include "validators/subject.h"
#include "workload/report.h"

namespace usher::validators {

// The pods of one owner that a gang scheduler starts all at once, or not at all.
struct Gang {
  const Value* field = &Value::absent();  // that states the minimum; absent if it is a default
  std::int64_t minimum = 0;
  std::int64_t pods = 0;  // that the owner has
  // The minimum is in a PodGroup, which pods of other objects may join too.
  bool is_shared = false;
};

// Nothing where no gang scheduler is known to be involved, or the number of pods is unknown.
std::optional<Gang> gang_of(const Subject& subject, const Owner& owner);

// How many pods of the set have to run at the same time, for their own work or for their gang.
std::int64_t pods_at_once(const Subject& subject, const PodSet& pods);

// The least that a gang can take of something, whichever of its pods make up the minimum.
Quantity least_taken(const Subject& subject, const Owner& owner, const Gang& gang,
                     const std::function<Quantity(const PodSet&)>& taken_by_one);

// Adds the remedy that leaves the gang `most` pods to the report's last finding.
void advise_smaller_gang(const Subject& subject, const Owner& owner, const Gang& gang, std::int64_t most,
                         Report& report);

// One of YuniKorn's task groups, for which it reserves room before it starts any pod.
struct TaskGroup {
  std::string name;
  std::int64_t members = 0;
  Resources each;
};

inline constexpr std::string_view kTaskGroups = "yunikorn.apache.org/task-groups";

// Empty if the annotation is absent or is no such list.
std::vector<TaskGroup> read_task_groups(const Value& annotation);

}  // namespace usher::validators
