#include <array>

#include "base/names.h"
#include "base/text.h"
#include "validators/queue/tree/hints.h"
#include "validators/queue/tree/resolve.h"

namespace usher::validators::trees {
namespace {

Placement no_volcano_queue(const QueueTree& tree, const Question& question) {
  const bool is_path =
      question.name.find('.') != std::string_view::npos && tree.at(from_root(question.name)) != nullptr;
  Placement placement =
      question.answer(Outcome::kUnknown,
                      fmt::format("Volcano has no queue named {}{}", quote(question.name),
                                  is_path ? ": it knows a queue by its name alone, not by its path" : ""),
                      nearest_hint(tree, question));
  if (!is_path) placement.hint.text += "; if the queue is new, apply it first";
  placement.queue_is_missing = true;
  return placement;
}

Placement entry_to_volcano(const Queue& queue, const Question& question, bool volcano_job) {
  if (!queue.is_leaf) {
    return question.answer(
        Outcome::kNotALeaf,
        fmt::format("Volcano's queue {} is a parent, {}", quote(queue.name),
                    volcano_job ? "and only leaves take work" : "where pods wait for ever if hierarchy is switched on"),
        leaves_hint(queue, question));
  }
  if (queue.stopped_by == nullptr) {
    question.step("it is an open leaf");
    return question.answer(Outcome::kPlaced);
  }
  const Queue& closed = *queue.stopped_by;
  return question.answer(
      Outcome::kStopped,
      fmt::format("Volcano's queue {} takes no work: {} is {}", quote(queue.name),
                  &closed == &queue ? "its state" : "the state of " + quote(closed.name) + " above it",
                  quote(closed.state)),
      leaves_hint(queue, question).after("wait until it is open, or "));
}

}  // namespace

Placement resolve_in_volcano(const QueueTree* tree, const Question& question, bool volcano_job) {
  const std::string_view name = question.name.empty() ? "default" : question.name;
  if (const std::string_view fault = dns_subdomain_error(name); !fault.empty()) {
    const std::array folded{lower(trim(name))};
    return question.answer(Outcome::kMalformed, fmt::format("the Volcano queue name {} {}", quote(name), fault),
                           tree != nullptr                          ? nearest_hint(*tree, question)
                           : dns_subdomain_error(folded[0]).empty() ? write_hint(question, folded)
                                                                    : "write the name of a Queue object");
  }
  if (tree == nullptr) return question.answer(Outcome::kUndetermined);
  if (question.name.empty()) question.step("no queue is named, so Volcano takes \"default\"");

  const auto named = tree->named(name);
  if (named.empty() && name != "root") return no_volcano_queue(*tree, question);
  const Queue& queue = named.empty() ? tree->root() : *named.front();
  if (queue.unchecked) {
    question.step("the parents of {} do not lead to root", quote(name));
    return question.answer(Outcome::kUndetermined);
  }
  question.step("the Queue {} is {}", quote(name), queue.path);
  Placement placement = entry_to_volcano(queue, question, volcano_job);
  placement.only_probable = !volcano_job && is_refused(placement);
  if (queue.is_leaf) {
    placement.path = queue.path;
    placement.queue = &queue;
  }
  return placement;
}

}  // namespace usher::validators::trees
