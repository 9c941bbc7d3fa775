#include <algorithm>
#include <optional>

#include "base/text.h"
#include "validators/queue/tree/hints.h"
#include "validators/queue/tree/resolve.h"
#include "validators/queue/tree/yunikorn_rule.h"

namespace usher::validators::trees {
namespace {

constexpr std::string_view kYuniKornNameForm = "write the full path from root, with dots between the names";

bool reads_the_name(const YuniKornRule& rule) {
  return rule.kind == YuniKornRule::Kind::kProvided || (rule.parent && reads_the_name(*rule.parent));
}

// Goes through the rules as YuniKorn does: one that fails passes the pod on to the next.
class RuleWalk {
 public:
  RuleWalk(const ClusterView& cluster, const Question& question)
      : cluster_(cluster), tree_(*cluster.yunikorn), question_(question) {
    if (tree_.groups_come_from_elsewhere) question_.user = nullptr;
  }

  Placement run() {
    if (question_.user != nullptr && !is_yunikorn_account(question_.user->name, ":#/.@", true)) {
      return question_.answer(Outcome::kForbidden,
                              fmt::format("YuniKorn rejects all work of the user {}: it takes only names of letters, "
                                          "digits and :#/_.@- that start with a letter",
                                          quote(question_.user->name)),
                              "submit under a service account, or ask an administrator to give users' names a prefix");
    }
    for (const YuniKornRule& rule : tree_.rules) names_to_come_ += reads_the_name(rule) ? 1 : 0;
    for (const YuniKornRule& rule : tree_.rules) {
      if (auto placement = attempt(rule)) return *std::move(placement);
      names_to_come_ -= reads_the_name(rule) ? 1 : 0;
    }
    const YuniKornRule last{.kind = YuniKornRule::Kind::kFixed, .value = "root.default", .text = "root.default"};
    if (auto placement = attempt(last)) return *std::move(placement);
    return rejected();
  }

 private:
  // Why the queue that the pod names did not take it.
  struct Refusal {
    Outcome outcome = Outcome::kUnknown;
    std::string cause;
    const Queue* queue = nullptr;
  };

  std::optional<Placement> attempt(const YuniKornRule& rule) {
    const Proposal proposal = propose(rule, cluster_, question_);
    switch (proposal.kind) {
      case Proposal::Kind::kFiltered: return pass_on(rule, {Outcome::kForbidden, proposal.cause});
      case Proposal::Kind::kNoSuchQueue: return pass_on(rule, {Outcome::kUnknown, proposal.cause});
      case Proposal::Kind::kInvalid: return proposal.certain ? invalid(rule, proposal.cause) : undecided(rule);
      case Proposal::Kind::kUnknown: return undecided(rule);
      case Proposal::Kind::kPath: break;
    }
    const Queue& queue = tree_.deepest(proposal.path);
    const bool exists = queue.path == proposal.path;
    const std::string path = shorten(proposal.path, 200);
    if (exists && !queue.is_leaf) return pass_on(rule, {Outcome::kNotALeaf, path + " is a parent queue", &queue});
    const Answer admitted = may_submit(queue, question_);
    if (admitted == Answer::kNo) {
      const std::string who = question_.user == nullptr ? "anyone" : "user " + quote(question_.user->name);
      return pass_on(rule, {Outcome::kForbidden, fmt::format("{} does not admit {}", queue.path, who), &queue});
    }
    const bool certain = proposal.certain && admitted == Answer::kYes;
    if (certain && !exists && queue.is_leaf) {
      return invalid(rule, fmt::format("{} cannot be created under the leaf {}", path, queue.path));
    }
    Placement placement = certain ? placed(rule, proposal.path, exists) : undecided(rule);
    if (certain || (exists && reads_the_name(rule))) {
      placement.path = proposal.path;
      placement.queue = &queue;
    }
    return placement;
  }

  std::nullopt_t pass_on(const YuniKornRule& rule, Refusal refusal) {
    question_.step("rule \"{}\" is skipped: {}", rule.text, refusal.cause);
    if (reads_the_name(rule) && !question_.name.empty() && (!refusal_ || refusal.queue != nullptr)) {
      if (refusal.outcome == Outcome::kForbidden && refusal.queue == nullptr) {
        refusal.cause = fmt::format("its rule \"{}\" does not apply", rule.text);
      }
      refusal_ = std::move(refusal);
    }
    return std::nullopt;
  }

  std::string refusal_text() const {
    return fmt::format("YuniKorn does not take the queue {}: {}", quote(question_.name),
                       refusal_ ? refusal_->cause : "it has no \"provided\" rule that comes first");
  }

  QueueHint refusal_hint() const {
    if (!refusal_ || (refusal_->outcome == Outcome::kForbidden && refusal_->queue == nullptr)) {
      return "remove the queue's name, or ask the cluster's administrator for a \"provided\" placement rule";
    }
    if (refusal_->outcome == Outcome::kForbidden) return access_hint(tree_, *refusal_->queue, question_);
    if (refusal_->outcome == Outcome::kNotALeaf) return leaves_hint(*refusal_->queue, question_);
    return nearest_hint(tree_, question_);
  }

  Placement warning(Outcome outcome, std::string_view consequence) const {
    Placement placement =
        question_.answer(outcome, fmt::format("{}, so {}", refusal_text(), consequence), refusal_hint());
    placement.only_probable = true;
    return placement;
  }

  Placement placed(const YuniKornRule& rule, const std::string& path, bool exists) const {
    question_.step("rule \"{}\" gives {}{}, which admits the pod", rule.text, shorten(path, 200),
                   exists ? "" : " (created on demand)");
    const bool as_asked = question_.name.empty() || reads_the_name(rule) || path == yunikorn_path(question_.name) ||
                          path.ends_with('.' + lower(question_.name));
    return as_asked ? question_.answer(Outcome::kPlaced) : warning(Outcome::kRedirected, "the pods go to " + path);
  }

  Placement undecided(const YuniKornRule& rule) const {
    question_.step("rule \"{}\" depends on the user, on a tag, or on queues that YuniKorn has created", rule.text);
    if (!refusal_ || refusal_->outcome == Outcome::kForbidden || names_to_come_ > 0) {
      return question_.answer(Outcome::kUndetermined);
    }
    return warning(refusal_->outcome, "the pods go elsewhere or are rejected");
  }

  Placement invalid(const YuniKornRule& rule, const std::string& cause) const {
    const std::string message = fmt::format("YuniKorn rejects the pods at its rule \"{}\": {}", rule.text, cause);
    if (!reads_the_name(rule)) return question_.answer(Outcome::kMissing, message, naming_hint());
    const bool malformed = !yunikorn_value_error(question_.name).empty();
    return question_.answer(malformed ? Outcome::kMalformed : Outcome::kUnknown, message,
                            nearest_hint(tree_, question_));
  }

  QueueHint naming_hint() const {
    if (std::ranges::none_of(tree_.rules, reads_the_name)) {
      return "ask the cluster's administrator for a placement rule; `usher queues resolve` shows why each one is "
             "skipped";
    }
    return leaves_hint(tree_.root(), question_)
        .after(fmt::format("name a queue in the pod template's label {}\n", question_.key));
  }

  Placement rejected() const {
    if (!refusal_) {
      return question_.answer(Outcome::kMissing,
                              fmt::format("YuniKorn rejects the pods: none of its rules places them{}",
                                          question_.name.empty() ? ", and they name no queue" : ""),
                              naming_hint());
    }
    Placement placement =
        question_.answer(refusal_->outcome, refusal_text() + ", and no later rule places the pods", refusal_hint());
    if (refusal_->outcome == Outcome::kForbidden && refusal_->queue != nullptr) {
      placement.path = refusal_->queue->is_leaf ? refusal_->queue->path : yunikorn_path(question_.name);
      placement.queue = refusal_->queue;
    }
    return placement;
  }

  const ClusterView& cluster_;
  const QueueTree& tree_;
  Question question_;
  std::optional<Refusal> refusal_;
  int names_to_come_ = 0;  // rules that read the name, from the present one on
};

}  // namespace

Placement resolve_in_yunikorn(const ClusterView& cluster, const Question& question) {
  if (cluster.yunikorn && !cluster.yunikorn->unreliable) return RuleWalk(cluster, question).run();
  if (cluster.yunikorn) question.step("its configuration holds something that usher does not know");
  const std::string_view fault = question.name.empty() ? "" : yunikorn_value_error(question.name);
  if (fault.empty()) return question.answer(Outcome::kUndetermined);
  return question.answer(Outcome::kMalformed, fmt::format("the YuniKorn queue {} {}", quote(question.name), fault),
                         std::string(kYuniKornNameForm));
}

}  // namespace usher::validators::trees
