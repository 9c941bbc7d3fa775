#pragma once

#include <chrono>
#include <string>

#include "kube/list.h"

namespace usher::kube {

enum class WatchFailure {
  kAbsent,  // no version of the resource is served
  kForbidden,
  kSilent,  // it outlasted its time, so changes may have been missed for that long
  kBroken,  // anything else; it may well pass
};

// Told of a collection and of its changes. If a call throws, the watch reports a fault and lists again.
class Observer {
 public:
  virtual ~Observer() = default;

  // Between these two, each object that exists is put().
  virtual void list_begins() = 0;
  virtual void list_ends() = 0;
  virtual void put(const Value& object) = 0;
  virtual void erase(const Value& object) = 0;
  // From now until the next fault, changes come as they happen.
  virtual void watching(const std::string& version) = 0;
  virtual void failed(WatchFailure fault, const std::string& cause) = 0;
};

struct WatchPace {
  // The pause after a failure doubles from the first to the longest.
  std::chrono::milliseconds first{250};
  std::chrono::milliseconds longest{10'000};
  // A watch has no heartbeat, so its end serves as one: the API server is asked to end it after this time, or up to
  // half as much again. A watch that is still open after the grace has gone silent.
  std::chrono::seconds length{10};
  std::chrono::milliseconds grace{5'000};
};

// Lists, then watches, and recovers from whatever goes wrong. Returns when the session is stopped, or once it
// has told the observer that the resource is absent.
void watch(Session& session, const Query& query, Observer& observer, WatchPace pace = {});

}  // namespace usher::kube
