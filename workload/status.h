#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

// How an object says that it has ended, or that its operator will not start it.
namespace usher {

struct Kind;

// Where several hold, the first counts.
enum class State {
  kRefused,  // by its operator, after the API server stored it
  kFailed,
  kSucceeded,
  kHeld,          // until someone lets it go
  kChildRefused,  // the operator keeps trying to create a pod or another object; only an event tells
};

// One way in which a kind shows a state: a condition, a field or an event.
struct Sign {
  State state = State::kFailed;
  std::string condition;  // its type
  std::string field;      // a path from the object
  std::string event;      // its reason
  std::string value;      // of the condition's status or the field. Empty: "True", or any value of the field
  std::string reason;     // that the condition must have, if any
};

struct StatusSigns {
  // A state that has none here has the signs that most kinds use.
  std::vector<Sign> signs;
  // Where the object explains a state that a field shows.
  std::string reason_field = "status.reason";
  std::string message_field = "status.message";
};

// It points into the object.
struct Status {
  State state = State::kFailed;
  std::string_view reason;  // the operator's own word
  std::string_view message;

  bool has_ended() const { return state == State::kFailed || state == State::kSucceeded; }
};

// Nothing for an object that waits or runs.
std::optional<Status> status_of(const Kind& kind, const Value& object);
// What an event with this reason says of an object of the kind.
std::optional<State> state_of_event(const Kind& kind, std::string_view reason);

}  // namespace usher
