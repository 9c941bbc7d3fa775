#include "policy/exceptions.h"

#include <fmt/chrono.h>

#include <algorithm>

namespace usher {

bool matches_any(const std::vector<std::string>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

bool Waiver::covers(std::string_view kind, std::string_view namespace_name, std::string_view name) const {
  const auto names_it = [&](const std::string& pattern) {
    return glob_matches(pattern,
                        pattern.find('/') == std::string::npos ? std::string(name) : fmt::format("{}/{}", kind, name));
  };
  return matches_any(namespaces, namespace_name) && (workloads.empty() || std::ranges::any_of(workloads, names_it));
}

bool Waiver::has_ended(std::chrono::system_clock::time_point now) const {
  return fmt::format("{:%Y-%m-%d}", fmt::gmtime(std::chrono::system_clock::to_time_t(now))) > until;
}

}  // namespace usher
