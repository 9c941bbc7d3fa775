#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "server/http.h"
#include "server/outline.h"
#include "server/review.h"
#include "server/state.h"

namespace usher::server {

// For the reader that a thread keeps. A review with more values takes long enough to hold up others.
inline constexpr JsonLimits kUsualReviewLimits{.values = 4'000};

// One call of a webhook, from its body to its response, log line and metrics. It does no I/O and starts no thread: its
// caller makes attempts until one gives a response, and does what the admission asks for in between.
class Admission {
 public:
  Admission(State& state, Webhook webhook, std::string& body);

  // Others may use `reader` between two attempts.
  std::optional<HttpResponse> attempt(JsonReader& reader);

  // Then the next attempt belongs on a thread where it holds up no other review. It will not touch its `reader`.
  bool is_slow() const { return is_slow_; }

  // Then a denial rests on to_confirm(), which has to be read again from the API server.
  bool needs_confirming() const { return needs_confirming_; }
  const std::vector<ObjectName>& to_confirm() const { return asked_; }
  // One deadline for all rounds.
  Clock::time_point confirm_by() const { return confirm_by_; }
  // Null if no answer came.
  void confirmed(cluster::ViewPointer view);

 private:
  std::optional<HttpResponse> attempt_slowly();
  // These two throw JsonLimitError.
  std::optional<HttpResponse> read_with_own_memory();
  std::optional<HttpResponse> read_and_judge(JsonReader& reader);
  std::optional<HttpResponse> judge(const Review& review);
  // Nothing if the review turns out to be slow.
  std::optional<Decision> decide_in_time(const Review& review);
  Decision decide(const Review& review) const;
  bool add_questions(const Decision& decision);
  HttpResponse respond(const Review& review, const Decision& decision);
  void judge_only_access(ErrorReason reason, std::string_view cause);

  State& state_;
  Webhook webhook_;
  std::string& body_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point judge_by_;
  Clock::time_point confirm_by_;
  std::shared_ptr<const Policy> policy_;
  cluster::ViewPointer view_;

  bool is_slow_;
  std::optional<Outline> outline_;  // what the body has been cut to
  std::string why_only_access_;     // empty while all rules run

  std::optional<Decision> decision_;  // it stands for as long as view_ does
  std::vector<ObjectName> asked_;
  int rounds_ = 0;
  bool needs_confirming_ = false;
  bool view_is_fresh_ = true;
};

}  // namespace usher::server
