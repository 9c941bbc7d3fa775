#pragma once

#include <string>
#include <vector>

#include "validators/request.h"
#include "view/queue_tree.h"
#include "workload/workload.h"

namespace usher::validators {

// What to do about a queue that does not take the work, and the queues that the text offers.
struct QueueHint {
  std::string text;
  std::vector<std::string> queues;

  // Implicit, since most hints offer no queue.
  QueueHint(std::string words = {}, std::vector<std::string> offered = {})
      : text(std::move(words)), queues(std::move(offered)) {}
  QueueHint(const char* words) : text(words) {}

  QueueHint after(std::string_view words) && { return {std::string(words) + text, std::move(queues)}; }
};

// Where a workload, or one of its pod sets, lands in a QueueTree. Kueue's queues are no tree: see kueue_chain.h.
struct Placement {
  enum class Source { kPolicy, kYuniKorn, kVolcano, kKai };
  enum class Outcome {
    kPlaced,
    kUndetermined,  // it depends on something that usher does not know
    kMalformed,
    kConflict,
    kUnknown,
    kAmbiguous,
    kNotALeaf,
    kStopped,
    kForbidden,
    kMissing,     // the scheduler itself takes no work without a queue
    kRedirected,  // placed, but not in the queue that it names
  };

  Source source = Source::kPolicy;
  Outcome outcome = Outcome::kUndetermined;
  const PodSet* pods = nullptr;  // null: the whole workload
  // The full path, and the queue or the parent that will create it. Both are empty if no queue was reached.
  std::string path;
  const Queue* queue = nullptr;
  // It is the path that usher recorded when the object was created.
  bool is_recorded = false;

  // Whom the scheduler takes as the owner of the pods, where it has limits for users and that is known.
  std::optional<User> user;

  // For the outcomes that are faults.
  FieldPath field;
  std::string asked;
  std::string message;
  QueueHint hint;
  bool only_probable = false;  // a warning
  std::vector<ObjectName> rests_on;
  // The last of those does not exist, and may have been made a moment ago.
  bool queue_is_missing = false;
};

// The cluster objects that the placement's tree was built from.
std::vector<ObjectName> objects_behind(const Placement& placement);

// Empty where no tree has a say: nothing is named, and no rule places the workload.
// `recorded` is the path that usher gave the workload when it was created, on an update that names the same queue:
// it stands, whoever makes the update and whatever the queue's state.
std::vector<Placement> place(const Workload& workload, const User* user, const Context& context,
                             std::string_view recorded = {});

}  // namespace usher::validators
