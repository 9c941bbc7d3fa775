#include "workload/status.h"

#include <algorithm>

#include "workload/kinds.h"
#include "workload/path.h"

namespace usher {
namespace {

const std::vector<Sign>& usual_signs() {
  static const std::vector<Sign> signs{
      {.state = State::kFailed, .condition = "Failed"},
      {.state = State::kFailed, .field = "status.phase", .value = "Failed"},
      {.state = State::kSucceeded, .condition = "Complete"},
      {.state = State::kSucceeded, .condition = "Completed"},
      {.state = State::kSucceeded, .condition = "Succeeded"},
      {.state = State::kSucceeded, .field = "status.phase", .value = "Succeeded"},
      {.state = State::kSucceeded, .field = "status.phase", .value = "Completed"},
      {.state = State::kHeld, .field = "spec.suspend", .value = "true"},
      {.state = State::kChildRefused, .event = "FailedCreate"},
      {.state = State::kChildRefused, .event = "FailedCreatePod"},
  };
  return signs;
}

const std::vector<Sign>& signs_with(const Kind& kind, State state) {
  const std::vector<Sign>& own = kind.status.signs;
  return std::ranges::find(own, state, &Sign::state) != own.end() ? own : usual_signs();
}

std::optional<Status> shown_by_condition(const Sign& sign, const Value& object) {
  const std::string_view wanted = sign.value.empty() ? std::string_view("True") : sign.value;
  for (const Value& condition : object.at("status.conditions").items()) {
    const std::string_view reason = condition["reason"].text();
    if (condition["type"].text() != sign.condition || condition["status"].text() != wanted) continue;
    if (sign.reason.empty() || reason == sign.reason) return Status{sign.state, reason, condition["message"].text()};
  }
  return std::nullopt;
}

std::optional<Status> shown_by_field(const Sign& sign, const StatusSigns& signs, const Value& object) {
  const Value& field = first_at(object, sign.field, {object});
  if (!field.exists() || (!sign.value.empty() && lower(field.text()) != lower(sign.value))) return std::nullopt;
  if (sign.state == State::kHeld) return Status{sign.state, field.key()};
  const std::string_view reason = first_at(object, signs.reason_field, {object}).text();
  return Status{sign.state, reason.empty() ? field.text() : reason,
                first_at(object, signs.message_field, {object}).text()};
}

}  // namespace

std::optional<Status> status_of(const Kind& kind, const Value& object) {
  for (const State state : {State::kRefused, State::kFailed, State::kSucceeded, State::kHeld}) {
    for (const Sign& sign : signs_with(kind, state)) {
      if (sign.state != state || !sign.event.empty()) continue;
      const std::optional<Status> status =
          sign.field.empty() ? shown_by_condition(sign, object) : shown_by_field(sign, kind.status, object);
      if (status) return status;
    }
  }
  return std::nullopt;
}

std::optional<State> state_of_event(const Kind& kind, std::string_view reason) {
  for (const std::vector<Sign>* signs : {&kind.status.signs, &usual_signs()}) {
    const auto found = std::ranges::find(*signs, reason, &Sign::event);
    if (found != signs->end() && !reason.empty()) return found->state;
  }
  return std::nullopt;
}

}  // namespace usher
