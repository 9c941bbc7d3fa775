#include "validators/pod/security_level.h"

#include <limits>

namespace usher::validators {

std::optional<SecurityLevel> enforced_level(const Subject& subject) {
  const Namespace* record = subject.known<Namespace>().find(subject.workload.namespace_name);
  if (record == nullptr) return std::nullopt;
  const std::string_view level = label_value(record->labels, "pod-security.kubernetes.io/enforce").value_or("");
  if (level != "baseline" && level != "restricted") return std::nullopt;
  const std::string_view version =
      label_value(record->labels, "pod-security.kubernetes.io/enforce-version").value_or("");
  const auto minor = version.starts_with("v1.") ? parse_integer(version.substr(3)) : std::nullopt;
  return SecurityLevel{level == "restricted", minor.value_or(std::numeric_limits<std::int64_t>::max())};
}

}  // namespace usher::validators
