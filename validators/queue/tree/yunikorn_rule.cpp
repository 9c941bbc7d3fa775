#include "validators/queue/tree/yunikorn_rule.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "view/queue_tree.h"

namespace usher::validators::trees {
namespace {

constexpr std::string_view kParentQueueAnnotation = "yunikorn.apache.org/parentqueue";

Answer passes_filter(const YuniKornRule& rule, const User* user) {
  Answer listed = rule.users || rule.groups ? Answer::kNo : Answer::kYes;
  if (listed == Answer::kNo && user == nullptr) return Answer::kUnknown;
  const auto ask = [&](const YuniKornRule::Matcher& matcher, std::string_view name) {
    const Answer answer = matcher && listed != Answer::kYes ? matcher(name) : Answer::kNo;
    if (answer != Answer::kNo) listed = answer;
  };
  if (user != nullptr) {
    ask(rule.users, user->name);
    for (const std::string& group : user->groups) ask(rule.groups, group);
  }
  if (listed == Answer::kUnknown) return listed;
  return (listed == Answer::kYes) != rule.filter_denies ? Answer::kYes : Answer::kNo;
}

// Nothing if usher cannot know it.
std::optional<std::string> value_for(const YuniKornRule& rule, const ClusterView& cluster, const Question& question) {
  if (rule.kind == YuniKornRule::Kind::kProvided) return std::string(question.name);
  if (rule.kind == YuniKornRule::Kind::kFixed) return rule.value;
  if (rule.kind == YuniKornRule::Kind::kUser) {
    return question.user == nullptr ? std::nullopt : std::optional(without_dots(question.user->name));
  }
  if (rule.value == YuniKornRule::kNamespaceTag) return std::string(question.namespace_name);
  const Namespace* record = cluster.get<Namespace>().find(question.namespace_name);
  if (rule.value != YuniKornRule::kParentQueueTag || record == nullptr) return std::nullopt;
  return std::string(label_value(record->annotations, kParentQueueAnnotation).value_or(""));
}

// Whether the rule gives `path` to some pod.
bool could_yield(const YuniKornRule& rule, std::string_view path) {
  std::size_t own = path.size() - path.rfind('.');
  if (rule.kind == YuniKornRule::Kind::kFixed) {
    if (rule.value.starts_with("root")) return path == rule.value;
    if (!path.ends_with('.' + rule.value)) return false;
    own = rule.value.size() + 1;
  } else if (rule.kind != YuniKornRule::Kind::kUser && rule.value != YuniKornRule::kNamespaceTag) {
    return true;
  }
  if (own > path.size()) return false;
  const std::string_view above = path.substr(0, path.size() - own);
  return rule.parent ? could_yield(*rule.parent, above) : above == "root";
}

// Queues that YuniKorn has created for earlier pods are in no file.
bool may_have_been_created(const QueueTree& tree, std::string_view path, bool as_parent) {
  return !tree.deepest(path).is_leaf && std::ranges::any_of(tree.rules, [&](const YuniKornRule& rule) {
    return rule.create && (as_parent || could_yield(rule, path));
  });
}

Proposal proposal_of(const YuniKornRule& rule, const ClusterView& cluster, const Question& question, bool as_parent) {
  using Kind = Proposal::Kind;
  const QueueTree& tree = *cluster.yunikorn;
  const auto value = value_for(rule, cluster, question);
  if (value && value->empty()) return {Kind::kFiltered, {}, "it has no name to go by"};
  const Answer passes = passes_filter(rule, question.user);
  if (passes == Answer::kNo) return {Kind::kFiltered, {}, "its filter leaves the user out"};
  if (!value) return {};

  Proposal proposal{.kind = Kind::kPath, .certain = passes == Answer::kYes};
  const bool fixed = rule.kind == YuniKornRule::Kind::kFixed;
  if (const std::string_view fault = fixed ? "" : yunikorn_value_error(*value); !fault.empty()) {
    return {Kind::kInvalid, {}, fmt::format("{} {}", quote(*value), fault), proposal.certain};
  }
  const bool full = value->starts_with(fixed ? "root" : "root.");
  std::string parent = "root";
  if (!full && rule.parent) {
    Proposal above = proposal_of(*rule.parent, cluster, question, true);
    above.certain = proposal.certain = above.certain && proposal.certain;
    if (above.kind != Kind::kPath) return above;
    parent = above.path.starts_with("root.") ? above.path : "root." + above.path;
    if (const Queue* queue = tree.at(parent); queue != nullptr && queue->is_leaf) {
      return {Kind::kInvalid, {}, fmt::format("its parent rule gives {}, which is a leaf", parent), proposal.certain};
    }
  }
  proposal.path = !fixed ? yunikorn_path(*value, parent) : full ? *value : parent + '.' + *value;
  if (rule.create || tree.at(proposal.path) != nullptr) return proposal;
  if (!may_have_been_created(tree, proposal.path, as_parent)) {
    return {Kind::kNoSuchQueue, proposal.path, fmt::format("there is no queue {}", shorten(proposal.path, 200))};
  }
  proposal.certain = false;
  return proposal;
}

}  // namespace

Proposal propose(const YuniKornRule& rule, const ClusterView& cluster, const Question& question) {
  return proposal_of(rule, cluster, question, false);
}

std::string_view yunikorn_value_error(std::string_view value) {
  if (!value.starts_with("root.")) return yunikorn_name_error(without_dots(value));
  for (const std::string_view segment : split(value, '.')) {
    if (const std::string_view fault = yunikorn_name_error(segment); !fault.empty()) return fault;
  }
  return {};
}

std::string yunikorn_path(std::string_view value, std::string_view parent) {
  if (value.starts_with("root.")) return lower(value);
  return fmt::format("{}.{}", parent, lower(without_dots(value)));
}

}  // namespace usher::validators::trees
