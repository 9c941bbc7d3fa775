#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "validators/queue/tree/hints.h"
#include "validators/queue/tree/resolve.h"

namespace usher::validators::trees {
namespace {

std::string as_segment(std::string_view value) {
  std::string segment;
  for (const char character : without_dots(value)) {
    const bool continues_character = (static_cast<unsigned char>(character) & 0xC0) == 0x80;
    if (!continues_character) segment += is_queue_character(character) ? character : '_';
  }
  return segment;
}

std::string_view primary_group(const User& user) {
  const auto found = std::ranges::find_if(user.groups, [](const auto& group) { return !group.starts_with("system:"); });
  return found == user.groups.end() ? std::string_view() : *found;
}

// The first of the user's later groups that has a queue of its name, below the part of the path so far if there is one.
std::string_view secondary_group(const User& user, const QueueTree& tree, const std::string& above) {
  for (const std::string& group : user.groups) {
    if (group.starts_with("system:") || group == primary_group(user)) continue;
    if (above.empty() ? !tree.named(as_segment(group)).empty()
                      : tree.at(from_root(above + as_segment(group))) != nullptr)
      return group;
  }
  return {};
}

// Nothing if it takes the user, who is not known; empty if a variable has no value.
std::optional<std::string> expanded(std::string_view target, const QueueTree& tree, const Question& question) {
  std::string name;
  for (std::size_t at = target.find('%'); at != std::string_view::npos; at = target.find('%')) {
    name += target.substr(0, at);
    target.remove_prefix(at);
    std::pair<std::string_view, std::string_view> variable{"%namespace", question.namespace_name};
    if (!target.starts_with(variable.first)) {
      if (question.user == nullptr) return std::nullopt;
      variable = {"%user", question.user->name};
      if (!target.starts_with(variable.first)) variable = {"%primary_group", primary_group(*question.user)};
      if (!target.starts_with(variable.first))
        variable = {"%secondary_group", secondary_group(*question.user, tree, name)};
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
    if (is_queue_character(character)) {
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
  return question.answer(Outcome::kMalformed, fmt::format("the queue path {} {}", quote(question.name), fault),
                         tree != nullptr ? nearest_hint(*tree, corrected)
                         : evident
                             ? write_hint(question, tidy)
                             : "write the queue's names from the top down, joined by dots, as in root.team.batch");
}

Placement ambiguous_name(const QueueTree& tree, const Question& question) {
  const auto queues = tree.named(question.name);
  std::vector<std::string> paths;
  for (const Queue* queue : queues) {
    if (paths.size() < 9 && may_submit(*queue, question) != Answer::kNo) paths.push_back(queue->path);
  }
  return question.answer(Outcome::kAmbiguous,
                         fmt::format("{} is the name of {} queues", quote(question.name), queues.size()),
                         write_hint(question, paths));
}

Placement unknown_path(const QueueTree& tree, const Question& question) {
  const std::string path = from_root(question.name);
  const Queue& parent = tree.deepest(path);
  if (parent.unchecked) {
    question.step("the policy leaves what is below {} unchecked", parent.path);
    return question.answer(Outcome::kUndetermined);
  }
  const std::size_t start = parent.path.size() + 1;
  const std::array child{path.substr(0, path.find('.', start))};
  std::string message = fmt::format("there is no queue {}", quote(question.name));
  if (parent.auto_create) {
    message += fmt::format(": {} creates queues only one level down", parent.path);
    return question.answer(Outcome::kUnknown, std::move(message), write_hint(question, child));
  }
  if (question.name.find('.') != std::string_view::npos) {
    message += fmt::format(": {} has no child {}", parent.path, quote(child[0].substr(start)));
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
  const std::string who = question.user == nullptr ? "work" : "user " + quote(question.user->name);
  return question.answer(
      Outcome::kForbidden,
      fmt::format("queue {} does not admit {} in namespace {}", path, who, quote(question.namespace_name)),
      access_hint(tree, queue, question));
}

Placement by_name(const QueueTree& tree, const Question& question) {
  QueueLookup found = look_up(tree, question.name);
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

// Goes through the placement rules in order, as YARN does.
class MappingWalk {
 public:
  MappingWalk(const QueueTree& tree, const Question& question) : tree_(tree), question_(question) {}

  // Nothing if no rule decides.
  std::optional<Placement> run() {
    for (const Mapping* mapping = nullptr;
         (mapping = tree_.mappings.first(question_.user, question_.namespace_name, mapping)) != nullptr;) {
      if (mapping->specified == question_.name.empty()) continue;
      if (std::optional<Placement> placement = follow(*mapping)) return placement;
    }
    question_.step("no placement rule matches");
    return std::nullopt;
  }

 private:
  std::optional<std::string> target_of(const Mapping& mapping) const {
    if (mapping.target == "%default") return default_;
    // To YARN, the name "default" is the same as none.
    if (mapping.target == "%specified") return std::string(question_.name == "default" ? "" : question_.name);
    return expanded(mapping.target, tree_, question_);
  }

  Placement placed_in(const std::string& name, bool creates) const {
    if (name.empty())
      return question_.answer(Outcome::kUnknown, "there is no name, or no such group of the user's, to find a queue by",
                              leaves_hint(tree_.root(), question_));
    Question placed = question_;
    placed.name = name;
    const QueueLookup found = look_up(tree_, name);
    if (creates || found.queue == nullptr || found.queue->path == found.path) return by_name(tree_, placed);
    return placed.answer(Outcome::kUnknown,
                         fmt::format("there is no queue {}, and the rule does not create it", found.path),
                         leaves_hint(tree_.root(), question_));
  }

  std::optional<Placement> follow(const Mapping& mapping) {
    const auto name = target_of(mapping);
    if (!name || mapping.matches(question_.user, question_.namespace_name) == Answer::kUnknown) {
      question_.step("the placement rule \"{}\" depends on the user", mapping.text());
      return question_.answer(Outcome::kUndetermined);
    }
    if (question_.steps != nullptr) {
      question_.step("the {} placement rule that matches is \"{}\"{}",
                     std::exchange(is_first_, false) ? "first" : "next", mapping.text(),
                     question_.name.empty() ? "" : ", and overrideSpecified puts it before the name");
    }
    if (mapping.action == Mapping::Action::kReject) {
      return question_.answer(Outcome::kForbidden,
                              fmt::format("the placement rule \"{}\" rejects the workload", mapping.text()),
                              tree_.override_specified ? QueueHint("ask the cluster's administrator")
                                                       : leaves_hint(tree_.root(), question_));
    }
    if (mapping.target.empty()) return question_.answer(Outcome::kUndetermined);
    if (mapping.action == Mapping::Action::kSetDefault) {
      default_ = *name;
      return std::nullopt;
    }
    Placement placement = placed_in(*name, mapping.creates);
    const bool found_none = placement.outcome == Outcome::kUnknown || placement.outcome == Outcome::kAmbiguous ||
                            placement.outcome == Outcome::kNotALeaf;
    if (found_none && mapping.fallback != Mapping::Fallback::kReject) {
      question_.step("{}, so the rule falls back", placement.message);
      if (mapping.fallback == Mapping::Fallback::kSkip) return std::nullopt;
      placement = placed_in(default_, false);
    }
    if (!is_refused(placement) || (mapping.target == "%specified" && !question_.name.empty())) return placement;
    placement.message += fmt::format(" (chosen by the placement rule \"{}\")", mapping.text());
    if (tree_.override_specified)
      placement.hint =
          "this rule overrides any queue that the workload names: ask the cluster's administrator to change it";
    return placement;
  }

  const QueueTree& tree_;
  const Question& question_;
  std::string default_{kDefaultQueue};
  bool is_first_ = true;
};

}  // namespace

Placement resolve_in_policy(const QueueTree* tree, const Question& question) {
  const bool named = !question.name.empty();
  if (const std::string_view fault = queue_path_error(question.name); named && !fault.empty()) {
    return malformed_path(tree, question, fault);
  }
  if (tree == nullptr) return question.answer(named ? Outcome::kUndetermined : Outcome::kMissing);
  if (!named || tree->override_specified) {
    if (std::optional<Placement> placement = MappingWalk(*tree, question).run()) return *std::move(placement);
  }
  return named ? by_name(*tree, question) : question.answer(Outcome::kMissing);
}

}  // namespace usher::validators::trees
