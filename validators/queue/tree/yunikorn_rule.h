#pragma once

#include <string>
#include <string_view>

#include "validators/queue/tree/resolve.h"
#include "view/cluster_view.h"

namespace usher::validators::trees {

// What one of YuniKorn's rules makes of a pod, before the queue's access lists are asked.
struct Proposal {
  enum class Kind {
    kPath,
    kFiltered,     // the rule is not for this user, or has no value to go by
    kNoSuchQueue,  // and the rule does not create it
    kInvalid,      // YuniKorn rejects the pod at once
    kUnknown,
  };

  Kind kind = Kind::kUnknown;
  std::string path;
  std::string cause;
  // False if the rule may also pass the pod on, for a reason that usher cannot see.
  bool certain = true;
};

Proposal propose(const YuniKornRule& rule, const ClusterView& cluster, const Question& question);

// What is wrong with a name that a rule is given, or nothing.
std::string_view yunikorn_value_error(std::string_view value);
// The path that such a name stands for under `parent`.
std::string yunikorn_path(std::string_view value, std::string_view parent = "root");

}  // namespace usher::validators::trees
