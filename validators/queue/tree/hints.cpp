#include "validators/queue/tree/hints.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace usher::validators::trees {
namespace {

constexpr std::size_t kMostChoices = 8;
constexpr int kMostQueuesVisited = 200;
constexpr const char* kAnyChild = ".<name>";

// These schedulers know a queue by its name alone, and take no path.
bool goes_by_name(const Question& question) {
  return question.source == Source::kVolcano || question.source == Source::kKai;
}

// Gathers the queues to offer, spelt as the scheduler wants them.
class Choices {
 public:
  explicit Choices(const Question& question) : question_(question) {}

  void add(std::string spelling) {
    if (!contains(spellings_, spelling)) spellings_.push_back(std::move(spelling));
  }

  // Only those that the submitter may use: the names of the others are not for them to learn.
  void add_leaves(const Queue& queue) {
    ++visited_;
    if (may_use(queue)) {
      if (queue.is_leaf) add(goes_by_name(question_) ? queue.name : queue.path);
      if (queue.auto_create) add(queue.path + kAnyChild);
    }
    for (const Queue* child : queue.children) {
      if (full()) return;
      add_leaves(*child);
    }
  }

  bool may_use(const Queue& queue) const {
    return queue.stopped_by == nullptr && may_submit(queue, question_) != Answer::kNo;
  }
  bool empty() const { return spellings_.empty(); }
  bool full() const { return spellings_.size() > kMostChoices || visited_ > kMostQueuesVisited; }
  QueueHint hint() const { return write_hint(question_, spellings_); }

 private:
  const Question& question_;
  std::vector<std::string> spellings_;
  int visited_ = 0;
};

// The paths that differ from `path` in the first segment that does not exist.
void add_corrected_paths(const QueueTree& tree, std::string_view path, Choices& choices) {
  const Queue& parent = tree.deepest(path);
  if (parent.path == path) return choices.add_leaves(parent);
  const std::string_view rest = path.substr(parent.path.size() + 1);
  const std::string_view segment = rest.substr(0, rest.find('.'));
  for (const std::string_view near : tree.similar_names(segment)) {
    auto found = look_up(tree, fmt::format("{}.{}{}", parent.path, near, rest.substr(segment.size())));
    if (found.queue == nullptr) continue;
    if (found.path == found.queue->path) {
      choices.add_leaves(*found.queue);
    } else if (choices.may_use(*found.queue) && queue_path_error(found.path).empty()) {
      choices.add(std::move(found.path));
    }
  }
}

void add_namesakes(const QueueTree& tree, std::string_view name, Choices& choices) {
  for (const std::string_view near : tree.similar_names(name)) {
    for (const Queue* queue : tree.named(near)) {
      if (choices.full()) return;
      choices.add_leaves(*queue);
    }
  }
}

}  // namespace

Answer may_submit(const Queue& queue, const Question& question) {
  if (question.source != Source::kYuniKorn) {
    return queue.guard == nullptr ? Answer::kYes : queue.guard->submit->admits(question.user, question.namespace_name);
  }
  // YuniKorn takes the word of any ancestor, and admits nobody by default.
  Answer best = Answer::kNo;
  for (const Queue* above = &queue; above != nullptr && best != Answer::kYes; above = above->parent) {
    const Answer answer = above->submit ? above->submit->admits(question.user, question.namespace_name) : Answer::kNo;
    if (answer != Answer::kNo) best = answer;
  }
  return best;
}

QueueHint write_hint(const Question& question, std::span<const std::string> choices) {
  if (choices.empty()) return "look for another queue with `usher queues`";
  const std::span<const std::string> shown = choices.first(std::min(choices.size(), kMostChoices));
  std::vector<std::string> queues(shown.begin(), shown.end());
  // Only the user can fill in the name of a queue that is yet to be created.
  std::erase_if(queues, [](const std::string& queue) { return queue.ends_with(kAnyChild); });
  if (choices.size() == 1) {
    const bool too_long = choices[0].size() > 63 && !goes_by_name(question);
    return {fmt::format("write `{}: {}`{}", question.key, printable(choices[0]),
                        too_long ? " as an annotation, since it is too long for a label" : ""),
            std::move(queues)};
  }
  return {printable(fmt::format("write one of: {}{}", fmt::join(shown, ", "),
                                choices.size() > kMostChoices ? " (`usher queues` lists more)" : "")),
          std::move(queues)};
}

QueueHint leaves_hint(const Queue& queue, const Question& question) {
  for (const Queue* top = &queue; top != nullptr; top = top->parent) {
    Choices choices(question);
    choices.add_leaves(*top);
    if (!choices.empty()) return choices.hint();
  }
  return write_hint(question, {});
}

QueueHint nearest_hint(const QueueTree& tree, const Question& question) {
  const std::string_view name = question.name.substr(0, 1024);
  const std::string path = from_root(question.source == Source::kPolicy ? std::string(name) : lower(name));
  Choices choices(question);
  if (goes_by_name(question)) add_namesakes(tree, name, choices);
  if (choices.empty()) add_corrected_paths(tree, path, choices);
  if (choices.empty()) add_namesakes(tree, name.substr(name.rfind('.') + 1), choices);
  return choices.empty() ? leaves_hint(tree.deepest(path), question) : choices.hint();
}

QueueHint access_hint(const QueueTree& tree, const Queue& queue, const Question& question) {
  Choices choices(question);
  choices.add_leaves(tree.root());
  // The list itself would tell the submitter who else works here.
  const std::string ask = fmt::format("ask the cluster's administrator for access to {}",
                                      printable(queue.guard == nullptr ? queue.path : queue.guard->path));
  return choices.empty() ? ask : choices.hint().after(ask + ", or ");
}

}  // namespace usher::validators::trees
