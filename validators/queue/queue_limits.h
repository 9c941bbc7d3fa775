#pragma once

#include "view/queue_tree.h"

namespace usher::validators {

// The most that one application can have of a resource in a queue of a tree.
struct QueueLimit {
  Resource most;
  const Queue* set_by = nullptr;  // the queue or an ancestor
  std::string for_whom;           // empty, or such as: user "ann"
};

// The tightest for each resource that has any. `user` is null if unknown.
std::vector<QueueLimit> limits_of(const Queue& queue, const User* user);

}  // namespace usher::validators
