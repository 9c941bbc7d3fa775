#pragma once

#include <chrono>
#include <string>

#include "kube/list.h"

namespace usher::kube {

enum class WatchFailure {
  kAbsent,  // no version of the resource is served
  kForbidden,
  kBroken,  // anything else; it may well pass
};

// Told of a collection and of its changes. If a call throws, the watch reports a fault and lists again.
class Observer {
 public:
  virtual ~Observer() = default;

  // Between these two, each object that exists is put().
  virtual void list_begins() = 0;
  virtual void list_ends() = 0;
  virtual void put(std::string& json) = 0;
  virtual void erase(std::string& json) = 0;
  // From now until the next fault, changes come as they happen.
  virtual void watching(const std::string& version) = 0;
  virtual void failed(WatchFailure fault, const std::string& cause) = 0;
};

struct Backoff {
  std::chrono::milliseconds first{250};
  std::chrono::milliseconds longest{10'000};
};

// Lists, then watches, and recovers from whatever goes wrong. Returns when the session is stopped.
void watch(Session& session, const Query& query, Observer& observer, Backoff backoff = {});

}  // namespace usher::kube
