#include "server/state.h"

namespace usher::server {

State::State(const Limits& chosen_limits, int log_descriptor)
    : limits(chosen_limits), log(log_descriptor), memory(limits.request_memory) {
  policy.set(std::make_shared<const Policy>());
}

void State::report(ErrorReason fault, std::string_view detail) {
  metrics.count(fault);
  const auto index = static_cast<std::size_t>(fault);
  const Clock::time_point now = Clock::now();
  if (now < quiet_until_[index].load()) return;
  quiet_until_[index] = now + std::chrono::seconds(1);
  log.write(LogLine(LogLine::Level::kError, "error").text("reason", kErrorReasonNames[index]).text("detail", detail));
}

}  // namespace usher::server
