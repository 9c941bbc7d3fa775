#pragma once

#include <span>
#include <string>

#include "model/queue_tree.h"
#include "validators/queue/tree/resolve.h"

// What to write instead. Each looks at a bounded part of the tree.
namespace usher::validators::trees {

model::Answer may_submit(const model::Queue& queue, const Question& question);

QueueHint write_hint(const Question& question, std::span<const std::string> choices);
// The leaves at or below `queue` that would take the workload.
QueueHint leaves_hint(const model::Queue& queue, const Question& question);
// For a name that does not resolve.
QueueHint nearest_hint(const model::QueueTree& tree, const Question& question);
// Who may submit to `queue`, and where this submitter may.
QueueHint access_hint(const model::QueueTree& tree, const model::Queue& queue, const Question& question);

}  // namespace usher::validators::trees
