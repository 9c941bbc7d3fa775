#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "kube/config.h"
#include "kube/identity.h"

namespace usher::kube {

// The identity for the next request. Files are read each time, since a kubelet replaces them. A plugin runs on a
// thread of its own, once for all callers, and ahead of the time when its last answer expires.
class Credentials {
 public:
  // With `has_user`, a plugin may ask questions, and may take as long as it likes.
  Credentials(const Config& config, bool has_user) : config_(config), has_user_(has_user) {}

  // Throws Error.
  Identity get(Clock::time_point deadline, const std::stop_token& stop);
  // The API server answered 401 to this identity.
  void reject(const Identity& identity);

 private:
  Identity from_plugin(Clock::time_point deadline, const std::stop_token& stop);
  void start_plugin();

  const Config& config_;
  bool has_user_;

  std::mutex mutex_;
  std::condition_variable_any ended_;
  std::optional<Identity> identity_;
  std::string failure_;
  std::uint64_t runs_ = 0;
  bool running_ = false;
  Clock::time_point last_run_;
  std::jthread runner_;
};

}  // namespace usher::kube
