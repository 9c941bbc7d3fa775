#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace usher::server {

// What can go wrong in serving: the `reason` of usher_errors_total.
enum class ErrorReason {
  kBadRequest,
  kBadReview,
  kBodyTooLarge,
  kHeaderTooLarge,
  kJsonLimit,
  kWorkLimit,
  kMemoryLimit,
  kConnectionLimit,
  kTimeout,
  kTls,
  kAccept,
  kUnconfirmed,
  kRuleFailed,
  kInternal,
};

inline constexpr auto kErrorReasonNames = std::to_array<std::string_view>({
    "bad_request",
    "bad_review",
    "body_too_large",
    "header_too_large",
    "json_limit",
    "work_limit",
    "memory_limit",
    "connection_limit",
    "timeout",
    "tls",
    "accept",
    "unconfirmed",
    "rule_failed",
    "internal",
});
static_assert(kErrorReasonNames.size() == static_cast<std::size_t>(ErrorReason::kInternal) + 1);

}  // namespace usher::server
