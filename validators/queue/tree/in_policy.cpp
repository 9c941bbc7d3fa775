#include <algorithm>
#include <array>
#include <optional>

#include "model/text.h"
#include "validators/queue/tree/hints.h"
#include "validators/queue/tree/resolve.h"

namespace usher::validators::trees {
namespace {

using model::Answer;
using model::Queue;
using model::QueueTree;

std::string as_segment(std::string_view value) {
  std::string segment;
  for (const char character : model::without_dots(value)) {
    const bool continues_character = (static_cast<unsigned char>(character) & 0xC0) == 0x80;
    if (!continues_character) segment += model::is_queue_character(character) ? character : '_';
  }
  return segment;
}

std::string_view primary_group(const model::User& user) {
  const auto found = std::ranges::find_if(user.groups, [](const auto& group) { return !group.starts_with("system:"); });
  return found == user.groups.end() ? std::string_view() : *found;
}

// Nothing if it takes the user, who is not known; empty if a variable has no value.
std::optional<std::string> expanded(std::string_view target, const Question& question) {
  std::string name;
  for (std::size_t at = target.find('%'); at != std::string_view::npos; at = target.find('%')) {
    name += target.substr(0, at);
    target.remove_prefix(at);
    std::pair<std::string_view, std::string_view> variable{"%namespace", question.namespace_name};
    if (!target.starts_with(variable.first)) {
      if (question.user == nullptr) return std::nullopt;
      variable = {"%user", question.user->name};
      if (!target.starts_with(variable.first)) variable = {"%primary_group", primary_group(*question.user)};
    }
    if (variable.second.empty()) return "";
    name += as_segment(variable.second);
    target.remove_prefix(variable.first.size());
  }
  return name.append(target);
}

// The path that the writer most likely meant: other separators become dots, and stray ones go.
std::string tidied(std::string_view name) {
  std::string path;
  for (const char character : name.substr(0, 256)) {
    if (model::is_queue_character(character)) {
      path += character;
    } else if (!path.empty() && path.back() != '.') {
      path += '.';
    }
  }
  if (path.ends_with('.')) path.pop_back();
  return path;
}

Placement malformed_path(const QueueTree* tree, const Question& question, std::string_view fault) {
  const std::array tidy{tidied(question.name)};
  Question corrected = question;
  corrected.name = tidy[0];
  const bool evident =
      !tidy[0].empty() && question.name.size() <= 256 && question.name.find_first_of("%${<") == std::string_view::npos;
  return question.answer(Outcome::kMalformed, fmt::format("the queue path {} {}", model::quote(question.name), fault),
                         tree != nullptr ? nearest_hint(*tree, corrected)
                         : evident
                             ? write_hint(question, tidy)
                             : "write the queue's names from the top down, joined by dots, as in root.team.batch");
}

Placement ambiguous_name(const QueueTree& tree, const Question& question) {
  const auto queues = tree.named(question.name);
  std::vector<std::string> paths;
  for (const Queue* queue : queues.first(std::min<std::size_t>(queues.size(), 9))) paths.push_back(queue->path);
  return question.answer(Outcome::kAmbiguous,
                         fmt::format("{} is the name of {} queues", model::quote(question.name), queues.size()),
                         write_hint(question, paths));
}

Placement unknown_path(const QueueTree& tree, const Question& question) {
  const std::string path = model::from_root(question.name);
  const Queue& parent = tree.deepest(path);
  if (parent.unchecked) {
    question.step("the policy leaves what is below {} unchecked", parent.path);
    return question.answer(Outcome::kUndetermined);
  }
  const std::size_t start = parent.path.size() + 1;
  const std::array child{path.substr(0, path.find('.', start))};
  std::string message = fmt::format("there is no queue {}", model::quote(question.name));
  if (parent.auto_create) {
    message += fmt::format(": {} creates queues only one level down", parent.path);
    return question.answer(Outcome::kUnknown, std::move(message), write_hint(question, child));
  }
  if (question.name.find('.') != std::string_view::npos) {
    message += fmt::format(": {} has no child {}", parent.path, model::quote(child[0].substr(start)));
  }
  return question.answer(Outcome::kUnknown, std::move(message), nearest_hint(tree, question));
}

Placement entry_to(const QueueTree& tree, const Queue& queue, const std::string& path, const Question& question) {
  if (queue.stopped_by != nullptr) {
    const std::string cause = queue.stopped_by->path == path ? "" : ", with everything under " + queue.stopped_by->path;
    return question.answer(Outcome::kStopped, fmt::format("queue {} is stopped{}", path, cause),
                           leaves_hint(queue, question).after("wait until it runs again, or "));
  }
  question.step("it is running");
  const Answer admitted = may_submit(queue, question);
  if (question.steps != nullptr) {
    question.step("{}", queue.guard == nullptr ? "no submit list applies, so it is open to all"
                                               : queue.guard->path + " admits " + queue.guard->submit->text());
  }
  if (admitted == Answer::kYes) return question.answer(Outcome::kPlaced);
  if (admitted == Answer::kUnknown) {
    question.step("whether it takes the workload depends on the user");
    return question.answer(Outcome::kUndetermined);
  }
  const std::string who = question.user == nullptr ? "work" : "user " + model::quote(question.user->name);
  return question.answer(
      Outcome::kForbidden,
      fmt::format("queue {} does not admit {} in namespace {}", path, who, model::quote(question.namespace_name)),
      access_hint(tree, queue, question));
}

Placement by_name(const QueueTree& tree, const Question& question) {
  model::QueueLookup found = model::look_up(tree, question.name);
  if (found.ambiguous) return ambiguous_name(tree, question);
  if (found.queue == nullptr) return unknown_path(tree, question);
  if (question.name != found.path) question.step("\"{}\" means {}", question.name, found.path);
  question.step("{} {}", found.path,
                found.path == found.queue->path ? "is in the tree" : "is created on demand by its parent");
  if (!found.takes_work()) {
    return question.answer(Outcome::kNotALeaf,
                           fmt::format("{} is a parent queue, and only leaves take work", found.path),
                           leaves_hint(*found.queue, question));
  }
  Placement placement = entry_to(tree, *found.queue, found.path, question);
  placement.path = std::move(found.path);
  placement.queue = found.queue;
  return placement;
}

Placement by_mapping(const QueueTree& tree, const model::Mapping& mapping, const Question& question) {
  const auto name = expanded(mapping.target, question);
  if (!name || mapping.matches(question.user, question.namespace_name) == Answer::kUnknown) {
    question.step("the placement rule \"{}\" depends on the user", mapping.text());
    return question.answer(Outcome::kUndetermined);
  }
  if (question.steps != nullptr) {
    question.step("the first placement rule that matches is \"{}\"{}", mapping.text(),
                  question.name.empty() ? "" : ", and overrideSpecified puts it before the name");
  }
  if (mapping.target.empty()) return question.answer(Outcome::kUndetermined);

  Question placed = question;
  placed.name = *name;
  Placement placement =
      !name->empty() ? by_name(tree, placed)
                     : question.answer(Outcome::kUnknown, "the user has no primary group to name the queue after",
                                       leaves_hint(tree.root(), question));
  if (!is_refused(placement)) return placement;
  placement.message += fmt::format(" (chosen by the placement rule \"{}\")", mapping.text());
  if (tree.override_specified) {
    placement.hint =
        "this rule overrides any queue that the workload names: ask the cluster's administrator to change it";
  }
  return placement;
}

}  // namespace

Placement resolve_in_policy(const QueueTree* tree, const Question& question) {
  const bool named = !question.name.empty();
  if (const std::string_view fault = model::queue_path_error(question.name); named && !fault.empty()) {
    return malformed_path(tree, question, fault);
  }
  if (tree == nullptr) return question.answer(named ? Outcome::kUndetermined : Outcome::kMissing);
  if (!named || tree->override_specified) {
    if (const auto* mapping = tree->mappings.first(question.user, question.namespace_name)) {
      return by_mapping(*tree, *mapping, question);
    }
    question.step("no placement rule matches");
  }
  return named ? by_name(*tree, question) : question.answer(Outcome::kMissing);
}

}  // namespace usher::validators::trees
