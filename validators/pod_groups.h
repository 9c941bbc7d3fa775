#pragma once

#include <map>
#include <string>

#include "workload/workload.h"

namespace usher::validators {

// The pods of Kueue's pod groups in a set of files. The webhook sees one pod at a time, and cannot know its fellows.
class PodGroups {
 public:
  void add(const Value& object);
  void add(const PodGroups& other);
  // Makes a pod stand for all those of its group that are like it, if the files hold the whole group.
  void widen(Workload& workload) const;

 private:
  struct Group {
    std::int64_t pods = 0;
    std::map<std::string, std::int64_t> by_role;
  };

  std::map<std::string, Group> groups_;
};

}  // namespace usher::validators
