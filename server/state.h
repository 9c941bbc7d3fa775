#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "cluster/source.h"
#include "policy/policy.h"
#include "server/error_reason.h"
#include "server/log.h"
#include "server/memory.h"
#include "server/metrics.h"
#include "server/options.h"
#include "server/tls.h"

namespace usher::server {

using Clock = std::chrono::steady_clock;

// A value that is replaced whole. With a mutex, since TSan finds a race in GCC 12's atomic shared_ptr.
template <class T>
class Current {
 public:
  std::shared_ptr<const T> get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }

  void set(std::shared_ptr<const T> value) {
    const std::lock_guard lock(mutex_);
    value_.swap(value);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const T> value_;
};

// What all of a server's threads share.
class State {
 public:
  State(const Limits& chosen_limits, int log_descriptor);

  // Counts the fault, and logs it unless one of its kind was logged within the last second.
  void report(ErrorReason fault, std::string_view detail);

  const Limits limits;
  Log log;
  bool logs_messages = false;  // set before the first review
  Metrics metrics;
  MemoryBudget memory;
  Current<Policy> policy;
  Current<TlsContext> tls;
  std::unique_ptr<cluster::Source> source;
  std::atomic<std::size_t> webhook_connections = 0;
  std::atomic<std::size_t> admin_connections = 0;
  std::atomic<bool> terminating = false;
  // What the last Pod with a device showed of the admission plugin ExtendedResourceToleration.
  std::atomic<std::optional<bool>> toleration_plugin_ran{std::nullopt};

 private:
  std::array<std::atomic<Clock::time_point>, kErrorReasonNames.size()> quiet_until_{};
};

}  // namespace usher::server
