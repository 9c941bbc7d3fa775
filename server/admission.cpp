#include "server/admission.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "base/work_limit.h"
#include "cluster/heap.h"
#include "server/answer.h"
#include "server/decision_log.h"
#include "server/policy_check.h"
#include "server/toleration_plugin.h"
#include "validators/advice/help.h"
#include "validators/bypass.h"
#include "validators/decide.h"

namespace usher::server {
namespace {

// One for each link from a LocalQueue to a Topology, and one for a Cohort.
constexpr int kMostRounds = 5;
// Together they stay below the chart's timeout of 3 s, after which the API server would admit the object unchecked.
constexpr std::chrono::seconds kTimeToJudge{1};
constexpr std::chrono::seconds kTimeToConfirm{1};
constexpr std::chrono::milliseconds kTimeToJudgeAgain{300};

// An entry of a map takes six bytes at least, and etcd stores 1.5 MiB. So with one item in each list, an object and
// its old version have fewer values than this.
constexpr JsonLimits kFirstItemsLimits{.values = 550'000};

Clock::time_point halfway_to(Clock::time_point deadline) { return deadline - ((deadline - Clock::now()) / 2); }

HttpResponse review_response(std::string body) { return {.body = std::move(body), .content_type = "application/json"}; }

HttpResponse not_a_review(std::string_view reason) {
  return refusal(400, ErrorReason::kBadReview, fmt::format("the body is not an AdmissionReview: {}", reason));
}

// The outline may lack the pod template that names a closed queue, so what the rules made of it does not count.
void disregard_rules(Decision& decision, bool refuses, const Policy& policy) {
  decision.findings.clear();
  decision.rests_on.clear();
  decision.patch.clear();
  decision.omitted_findings = 0;
  decision.help = refuses ? validators::help_line(policy.help) : "";
  decision.verdict = refuses ? Verdict::kDeny : Verdict::kAllow;
  if (!refuses) return;
  Finding& finding = decision.findings.emplace_back();
  finding.message = "its pod templates are too many or too large for usher to tell which queues and labels they use";
  finding.hint = "split the workload, or shorten its lists";
}

}  // namespace

Admission::Admission(State& state, Webhook webhook, std::string& body)
    : state_(state),
      webhook_(webhook),
      body_(body),
      judge_by_(start_ + kTimeToJudge),
      policy_(state.policy.get()),
      view_(state.source->view()),
      is_slow_(body.size() > kUsualReviewSize) {}

void Admission::confirmed(cluster::ViewPointer view) {
  needs_confirming_ = false;
  judge_by_ = std::max(judge_by_, Clock::now() + kTimeToJudgeAgain);
  if (view != view_) decision_.reset();
  if (view != nullptr) {
    view_ = std::move(view);
    return;
  }
  view_is_fresh_ = false;
  state_.report(ErrorReason::kUnconfirmed, "the API server did not confirm in time what a denial rests on");
}

std::optional<HttpResponse> Admission::attempt(JsonReader& reader) {
  if (is_slow_) return attempt_slowly();
  try {
    return read_and_judge(reader);
  } catch (const JsonLimitError&) {
    is_slow_ = true;
    return std::nullopt;
  }
}

// Size must be no way past the rules on access, so a review that cannot be read whole is cut down until it can be.
std::optional<HttpResponse> Admission::attempt_slowly() {
  if (Clock::now() > judge_by_) judge_only_access(ErrorReason::kWorkLimit, "usher is busy with other large objects");
  for (;;) {
    try {
      std::optional<HttpResponse> response = read_with_own_memory();
      if (body_.size() > kUsualReviewSize || outline_) cluster::return_free_memory();
      return response;
    } catch (const JsonLimitError& error) {
      const std::string cause = fmt::format("it is past usher's limits ({})", error.what());
      if (outline_ == Outline::kFirstItems) return refusal(400, ErrorReason::kJsonLimit, cause);
      judge_only_access(ErrorReason::kJsonLimit, cause);
      outline_ = outline_ ? Outline::kFirstItems : Outline::kForAccess;
      cut_to_outline(body_, *outline_);
    }
  }
}

// A reader keeps its peak memory, so a large review gets one of its own.
std::optional<HttpResponse> Admission::read_with_own_memory() {
  const JsonLimits limits = outline_ == Outline::kFirstItems ? kFirstItemsLimits : JsonLimits();
  const std::size_t needed = parser_memory(body_, limits);
  if (body_.size() + needed > state_.memory.ceiling(MemoryBudget::Use::kParser)) {
    throw JsonLimitError("more memory to read than usher may use");
  }
  MemoryLease lease(state_.memory);
  if (!lease.grow(needed, MemoryBudget::Use::kParser)) {
    return try_again(ErrorReason::kMemoryLimit, "other requests hold the memory that this review needs; try again");
  }
  JsonReader reader(limits);
  return read_and_judge(reader);
}

std::optional<HttpResponse> Admission::read_and_judge(JsonReader& reader) {
  try {
    const Value& root = reader.read(body_);
    return judge(read_review(root, body_));
  } catch (const JsonLimitError&) {
    throw;
  } catch (const JsonError& error) {
    return not_a_review(error.what());
  } catch (const NotAReview& error) {
    return not_a_review(error.what());
  }
}

std::optional<HttpResponse> Admission::judge(const Review& review) {
  try {
    if (!decision_) decision_ = decide_in_time(review);
    if (!decision_) return std::nullopt;
    if (!add_questions(*decision_)) return respond(review, *decision_);
    if (++rounds_ == 1) confirm_by_ = Clock::now() + kTimeToConfirm;
    needs_confirming_ = true;
    if (rounds_ > kMostRounds) confirmed(nullptr);
    return std::nullopt;
  } catch (const std::exception& error) {
    state_.report(ErrorReason::kInternal, error.what());
    return review_response(answer_unjudged(review.uid, "usher failed; its log has the cause", policy_->mode));
  }
}

std::optional<Decision> Admission::decide_in_time(const Review& review) {
  if (changes_policy(review)) {
    return std::exchange(is_slow_, true) ? std::optional(decide_on_policy(review)) : std::nullopt;
  }
  if (why_only_access_.empty()) {
    try {
      // Among the usual reviews there is no time to spare: the first look at the clock ends the attempt.
      // A slow one has no further attempt, so the search for remedies must not use up the time for its verdict.
      const WorkLimit limit = is_slow_ ? WorkLimit(judge_by_, halfway_to(judge_by_)) : WorkLimit(start_);
      return decide(review);
    } catch (const OutOfTime&) {
      if (!std::exchange(is_slow_, true)) return std::nullopt;
      judge_only_access(ErrorReason::kWorkLimit, "checking all of it would take too long");
    }
  }
  Decision decision = decide(review);
  if (outline_ == Outline::kFirstItems) {
    disregard_rules(decision, decision.judged && webhook_ == Webhook::kValidate && validators::guards_queues(*policy_),
                    *policy_);
  }
  return decision;
}

Decision Admission::decide(const Review& review) const {
  if (webhook_ == Webhook::kValidate && review.operation == validators::Operation::kCreate) {
    if (const auto ran = plugin_shown_by(*review.object)) state_.toleration_plugin_ran = ran;
  }
  validators::Request request = review.request(webhook_);
  // No limit ends a judgement on access, so it leaves out the search for remedies.
  request.wants_advice = why_only_access_.empty();
  return validators::decide(request, {.policy = *policy_,
                                      .cluster = *view_,
                                      .view_is_fresh = view_is_fresh_,
                                      .only_access = !why_only_access_.empty(),
                                      .field_manager = review.field_manager,
                                      .toleration_plugin_ran = state_.toleration_plugin_ran.load()});
}

void Admission::judge_only_access(ErrorReason reason, std::string_view cause) {
  if (!why_only_access_.empty()) return;
  why_only_access_ = cause;
  state_.report(reason, fmt::format("a review was checked only for access, since {}", cause));
}

// Earlier questions stay on the list, since an answer's view is sure to hold only what it was asked for.
bool Admission::add_questions(const Decision& decision) {
  if (!view_->live || !view_is_fresh_) return false;
  const std::size_t before = asked_.size();
  for (const ObjectName& name : decision.rests_on) {
    if (std::ranges::find(asked_, name) == asked_.end()) asked_.push_back(name);
  }
  return asked_.size() > before;
}

HttpResponse Admission::respond(const Review& review, const Decision& decision) {
  std::string caveat;
  if (decision.judged && webhook_ == Webhook::kValidate) {
    if (state_.source->cut_off())
      caveat = "usher cannot reach the API server, so the cluster's queues and nodes were not checked";
    if (!why_only_access_.empty()) caveat = "only its access to queues was checked, since " + why_only_access_;
  }
  for (const std::string_view rule : decision.failed_rules) state_.report(ErrorReason::kRuleFailed, rule);
  HttpResponse response = review_response(answer(review.uid, decision, webhook_, caveat));
  log_decision(state_.log, webhook_, review, decision, state_.logs_messages);
  state_.metrics.count(webhook_, review, decision, Clock::now() - start_);
  return response;
}

}  // namespace usher::server
