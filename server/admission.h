#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "server/http.h"
#include "server/review.h"
#include "server/state.h"

namespace usher::server {

// One call of a webhook, from its body to its response, log line and metrics. It does no I/O: where a denial rests on
// cluster objects, its caller reads those again from the API server and lets it try again.
class Admission {
 public:
  Admission(State& state, Webhook webhook, std::string& body);

  // Nothing if objects must be confirmed first. Others may use `reader` between two attempts.
  std::optional<HttpResponse> attempt(JsonReader& reader);

  const std::vector<ObjectName>& to_confirm() const { return asked_; }
  // One deadline for all rounds.
  Clock::time_point confirm_by() const;
  // Null if no answer came.
  void confirmed(cluster::ViewPointer view);

 private:
  std::optional<HttpResponse> attempt_large();
  std::optional<HttpResponse> read_and_judge(JsonReader& reader);
  std::optional<HttpResponse> judge(const Review& review);
  Decision decide(const Review& review) const;
  bool add_questions(const Decision& decision);
  HttpResponse past_limits(std::string_view cause);

  State& state_;
  Webhook webhook_;
  std::string& body_;
  Clock::time_point start_ = Clock::now();
  std::shared_ptr<const Policy> policy_;
  cluster::ViewPointer view_;
  std::vector<ObjectName> asked_;
  int rounds_ = 0;
  bool view_is_fresh_ = true;
};

}  // namespace usher::server
