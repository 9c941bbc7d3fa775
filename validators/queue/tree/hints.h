#pragma once

#include <span>
#include <string>

#include "validators/queue/tree/resolve.h"
#include "view/queue_tree.h"

// What to write instead. Each looks at a bounded part of the tree.
namespace usher::validators::trees {

Answer may_submit(const Queue& queue, const Question& question);

QueueHint write_hint(const Question& question, std::span<const std::string> choices);
// The leaves at or below `queue` that would take the workload.
QueueHint leaves_hint(const Queue& queue, const Question& question);
// For a name that does not resolve.
QueueHint nearest_hint(const QueueTree& tree, const Question& question);
// What to ask for to get into `queue`, and where this submitter may go meanwhile.
QueueHint access_hint(const QueueTree& tree, const Queue& queue, const Question& question);

}  // namespace usher::validators::trees
