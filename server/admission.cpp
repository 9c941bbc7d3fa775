#include "server/admission.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "cluster/heap.h"
#include "server/answer.h"
#include "server/decision_log.h"
#include "validators/decide.h"

namespace usher::server {
namespace {

// One for each link from a LocalQueue to a Topology, and one for a Cohort.
constexpr int kMostRounds = 5;
constexpr std::chrono::seconds kTimeToConfirm{1};

HttpResponse review_response(std::string body) { return {.body = std::move(body), .content_type = "application/json"}; }

HttpResponse not_a_review(std::string_view reason) {
  return refusal(400, ErrorReason::kBadReview, fmt::format("the body is not an AdmissionReview: {}", reason));
}

bool enforces_queues(const Policy& policy) {
  const auto enforces = [](const auto& scope) { return scope.mode == Mode::kEnforce; };
  return policy.queues.tree != nullptr && (enforces(policy) || std::ranges::any_of(policy.namespace_modes, enforces));
}

}  // namespace

Admission::Admission(State& state, Webhook webhook, std::string& body)
    : state_(state), webhook_(webhook), body_(body), policy_(state.policy.get()), view_(state.source->view()) {}

Clock::time_point Admission::confirm_by() const { return start_ + kTimeToConfirm; }

void Admission::confirmed(cluster::ViewPointer view) {
  if (view != nullptr) {
    view_ = std::move(view);
    return;
  }
  view_is_fresh_ = false;
  state_.report(ErrorReason::kUnconfirmed, "the API server did not confirm in time what a denial rests on");
}

std::optional<HttpResponse> Admission::attempt(JsonReader& reader) {
  return body_.size() <= kUsualReviewSize ? read_and_judge(reader) : attempt_large();
}

// A reader keeps its peak memory, so a large review gets one of its own.
std::optional<HttpResponse> Admission::attempt_large() {
  const std::size_t needed = parser_memory(body_);
  if (body_.size() + needed > state_.memory.ceiling(MemoryBudget::Use::kParser)) {
    return past_limits("it takes more memory to read than usher may use");
  }
  MemoryLease lease(state_.memory);
  if (!lease.grow(needed, MemoryBudget::Use::kParser)) {
    return try_again(ErrorReason::kMemoryLimit, "other requests hold the memory that this review needs; try again");
  }
  std::optional<HttpResponse> response;
  {
    JsonReader reader;
    response = read_and_judge(reader);
  }
  cluster::return_free_memory();
  return response;
}

std::optional<HttpResponse> Admission::read_and_judge(JsonReader& reader) {
  try {
    return judge(read_review(reader.read(body_)));
  } catch (const JsonLimitError& error) {
    return past_limits(error.what());
  } catch (const JsonError& error) {
    return not_a_review(error.what());
  } catch (const NotAReview& error) {
    return not_a_review(error.what());
  }
}

std::optional<HttpResponse> Admission::judge(const Review& review) {
  try {
    Decision decision = decide(review);
    if (add_questions(decision)) {
      if (++rounds_ <= kMostRounds) return std::nullopt;
      confirmed(nullptr);
      decision = decide(review);
    }
    for (const std::string_view rule : decision.failed_rules) state_.report(ErrorReason::kRuleFailed, rule);
    HttpResponse response = review_response(answer(review.uid, decision, webhook_));
    log_decision(state_.log, webhook_, review, decision);
    state_.metrics.count(webhook_, review.operation, decision, Clock::now() - start_);
    return response;
  } catch (const std::exception& error) {
    state_.report(ErrorReason::kInternal, error.what());
    return review_response(answer_unjudged(review.uid, "usher failed; its log has the cause", policy_->mode));
  }
}

Decision Admission::decide(const Review& review) const {
  return validators::decide(review.request(webhook_),
                            {.policy = *policy_, .cluster = *view_, .view_is_fresh = view_is_fresh_});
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

// The object may be sound, so it is never denied. But padding must be no way past a policy's queue permissions:
// there the call fails, and the webhook's failurePolicy decides.
HttpResponse Admission::past_limits(std::string_view cause) {
  const std::string reason = fmt::format("the review is past usher's limits: {}", cause);
  const std::string_view uid = skim_uid(body_);
  if (uid.empty() || enforces_queues(*policy_)) return refusal(400, ErrorReason::kJsonLimit, reason);
  state_.report(ErrorReason::kJsonLimit, reason);
  return review_response(answer_unjudged(uid, cause, policy_->mode));
}

}  // namespace usher::server
