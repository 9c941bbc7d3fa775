#include "kube/credentials.h"

#include <fmt/core.h>

#include <utility>

#include "kube/error.h"
#include "kube/exec_plugin.h"

namespace usher::kube {
namespace {

constexpr std::chrono::minutes kRenewAhead{2};
// Some plugins repeat their cached answer until it has expired.
constexpr std::chrono::seconds kBetweenRenewals{30};
constexpr std::chrono::seconds kAfterPluginFailure{2};

}  // namespace

Identity Credentials::get(Clock::time_point deadline, const std::stop_token& stop) {
  if (config_.exec) return from_plugin(deadline, stop);
  Identity identity{
      .token = config_.token.read(), .certificate = config_.certificate.read(), .key = config_.key.read()};
  identity.token.erase(identity.token.find_last_not_of(" \t\r\n") + 1);
  return identity;
}

void Credentials::reject(const Identity& identity) {
  const std::lock_guard lock(mutex_);
  if (identity_ == identity) identity_.reset();
}

Identity Credentials::from_plugin(Clock::time_point deadline, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto now = std::chrono::system_clock::now();
  if (identity_ && now < identity_->expires) {
    if (now + kRenewAhead > identity_->expires && Clock::now() > last_run_ + kBetweenRenewals) start_plugin();
    return *identity_;
  }
  if (!failure_.empty() && Clock::now() < last_run_ + kAfterPluginFailure) throw Error(failure_);
  do {
    start_plugin();
    if (!ended_.wait_until(lock, stop, deadline, [this, seen = runs_] { return runs_ != seen; })) {
      throw Error(fmt::format("the credential plugin {} has not answered yet", config_.exec->command));
    }
    if (!failure_.empty()) throw Error(failure_);
  } while (!identity_);  // another thread was quicker, and had it rejected
  return *identity_;
}

void Credentials::start_plugin() {
  if (running_) return;
  runner_ = std::jthread([this](const std::stop_token& stop) {
    std::optional<Identity> identity;
    std::string failure;
    try {
      identity = run_plugin(*config_.exec, has_user_, stop);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    const std::lock_guard lock(mutex_);
    if (identity) identity_ = std::move(identity);
    failure_ = std::move(failure);
    last_run_ = Clock::now();
    running_ = false;
    ++runs_;
    ended_.notify_all();
  });
  running_ = true;
}

}  // namespace usher::kube
