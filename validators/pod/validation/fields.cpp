// The constraints that need only one field's value.
#include <arpa/inet.h>

#include "base/names.h"
#include "base/nearest_valid.h"
#include "validators/pod/validation/validation.h"

namespace usher::validators {
namespace {

std::string_view port_name_error(std::string_view name) {
  const bool has_letter = std::ranges::any_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
  const bool is_valid =
      name.size() <= 15 && has_letter && dns_label_error(name).empty() && name.find("--") == std::string_view::npos;
  return is_valid ? "" : "may hold up to 15 lower-case letters, digits and single dashes, with at least one letter";
}

std::string_view variable_name_error(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~' && c != '='; })
             ? ""
             : "may hold only printable ASCII, and no '='";
}

std::string_view backstep_error(std::string_view path) {
  const bool steps_back = path.find("..") != std::string_view::npos && contains(split(path, '/'), "..");
  return steps_back ? "must not hold '..'" : "";
}

std::string_view sub_path_error(std::string_view path) {
  return path.starts_with('/') ? "must be a relative path" : backstep_error(path);
}

std::string_view file_path_error(std::string_view path) {
  return path.starts_with("..") ? "must not start with '..'" : sub_path_error(path);
}

std::string_view absolute_path_error(std::string_view path) {
  return path.starts_with('/') ? "" : "must be an absolute path";
}

std::string_view data_key_error(std::string_view key) {
  const bool is_valid =
      key.size() <= 253 && key != "." && !key.starts_with("..") &&
      std::ranges::all_of(key, [](char c) { return is_letter_or_digit(c) || c == '-' || c == '_' || c == '.'; });
  return is_valid ? "" : "may hold only letters, digits, '-', '_' and '.'";
}

std::string_view header_name_error(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return is_letter_or_digit(c) || c == '-'; })
             ? ""
             : "may hold only letters, digits and '-'";
}

std::string_view address_error(std::string_view address) {
  // Kubernetes still takes an IPv4 address with leading zeros, which inet_pton does not.
  const std::vector<std::string_view> parts = split(address, '.');
  const auto is_byte = [](std::string_view part) {
    return !part.empty() && part[0] >= '0' && parse_integer(part).value_or(256) < 256;
  };
  in6_addr ignored{};
  const bool is_valid = (parts.size() == 4 && std::ranges::all_of(parts, is_byte)) ||
                        inet_pton(AF_INET6, std::string(address).c_str(), &ignored) == 1;
  return is_valid ? "" : "must be an IP address";
}

std::string_view search_domain_error(std::string_view domain) {
  std::string plain(domain.ends_with('.') ? domain.substr(0, domain.size() - 1) : domain);
  std::ranges::replace(plain, '_', 'a');
  return plain.empty() ? "" : dns_subdomain_error(plain);
}

// The name in an envFrom may end in a dash.
std::string_view name_prefix_error(std::string_view name) {
  return dns_subdomain_error(name.size() > 1 && name.ends_with('-') ? std::string(name) + 'a' : std::string(name));
}

std::string_view driver_name_error(std::string_view name) {
  return name.size() > 63 ? "is longer than 63 characters" : dns_subdomain_error(lower(name));
}

std::string_view sysctl_name_error(std::string_view name) {
  std::string plain(name);
  std::ranges::replace(plain, '/', '.');
  std::ranges::replace(plain, '_', '-');
  return dns_subdomain_error(plain).empty() ? "" : "may hold only lower-case words, joined by '.' or '/'";
}

std::string_view controller_name_error(std::string_view name) {
  const std::size_t slash = name.find('/');
  const bool is_valid = slash != std::string_view::npos && slash + 1 < name.size() && name.size() <= 63 &&
                        dns_subdomain_error(name.substr(0, slash)).empty();
  return is_valid ? "" : "must be a domain, a slash and a name, in 63 characters";
}

template <const std::string_view& Choices>
std::string_view choice_error(std::string_view text) {
  constexpr std::size_t kLead = std::string_view("must be ").size();
  return contains(split(Choices.substr(kLead), '/'), text) ? "" : Choices;
}
constexpr std::string_view kOperatingSystems = "must be linux/windows";
constexpr std::string_view kResizable = "must be cpu/memory";
constexpr std::string_view kResizeRestarts = "must be NotRequired/RestartContainer";
constexpr std::string_view kRecursiveModes = "must be Disabled/IfPossible/Enabled";
constexpr std::string_view kConditionStatuses = "must be True/False/Unknown";
constexpr std::string_view kSelectorOperators = "must be In/NotIn/Exists/DoesNotExist";
constexpr std::string_view kFieldVersions = "must be v1";

constexpr std::int64_t kInt32 = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t kFileMode = 0777;
constexpr auto kLabel = dns_label_error;
constexpr auto kSubdomain = dns_subdomain_error;
constexpr auto kKey = label_key_error;

// clang-format off
constexpr auto kFieldChecks = std::to_array<FieldCheck>({
    {"Container.name", kLabel},
    {"ContainerPort.name", port_name_error},
    {"ContainerPort.containerPort", nullptr, 1, 65535},
    {"ContainerPort.hostPort", nullptr, 0, 65535},
    {"ContainerResizePolicy.resourceName", choice_error<kResizable>},
    {"ContainerResizePolicy.restartPolicy", choice_error<kResizeRestarts>},
    {"EnvVar.name", variable_name_error},
    {"EnvFromSource.prefix", variable_name_error},
    {"ConfigMapEnvSource.name", name_prefix_error},
    {"SecretEnvSource.name", name_prefix_error},
    {"ConfigMapKeySelector.name", kSubdomain},
    {"ConfigMapKeySelector.key", data_key_error},
    {"SecretKeySelector.name", kSubdomain},
    {"SecretKeySelector.key", data_key_error},
    {"ObjectFieldSelector.apiVersion", choice_error<kFieldVersions>},

    {"Probe.initialDelaySeconds", nullptr, 0, kInt32},
    {"Probe.timeoutSeconds", nullptr, 0, kInt32},
    {"Probe.periodSeconds", nullptr, 0, kInt32},
    {"Probe.successThreshold", nullptr, 0, kInt32},
    {"Probe.failureThreshold", nullptr, 0, kInt32},
    {"Probe.terminationGracePeriodSeconds", nullptr, 1},
    {"HTTPGetAction.port", port_name_error, 1, 65535},
    {"TCPSocketAction.port", port_name_error, 1, 65535},
    {"GRPCAction.port", nullptr, 1, 65535},
    {"HTTPHeader.name", header_name_error},
    {"SleepAction.seconds", nullptr, 0},

    {"Volume.name", kLabel},
    {"VolumeMount.subPath", sub_path_error},
    {"VolumeMount.subPathExpr", sub_path_error},
    {"VolumeMount.recursiveReadOnly", choice_error<kRecursiveModes>},
    {"VolumeDevice.devicePath", backstep_error},
    {"HostPathVolumeSource.path", backstep_error},
    {"NFSVolumeSource.path", absolute_path_error},
    {"CSIVolumeSource.driver", driver_name_error},
    {"KeyToPath.path", file_path_error},
    {"KeyToPath.mode", nullptr, 0, kFileMode},
    {"DownwardAPIVolumeFile.path", file_path_error},
    {"DownwardAPIVolumeFile.mode", nullptr, 0, kFileMode},
    {"ConfigMapVolumeSource.defaultMode", nullptr, 0, kFileMode},
    {"SecretVolumeSource.defaultMode", nullptr, 0, kFileMode},
    {"ProjectedVolumeSource.defaultMode", nullptr, 0, kFileMode},
    {"DownwardAPIVolumeSource.defaultMode", nullptr, 0, kFileMode},
    {"ServiceAccountTokenProjection.path", file_path_error},
    {"ServiceAccountTokenProjection.expirationSeconds", nullptr, 600, std::int64_t{1} << 32},
    {"PersistentVolumeClaimSpec.storageClassName", kSubdomain},

    {"SecurityContext.runAsUser", nullptr, 0, kInt32},
    {"SecurityContext.runAsGroup", nullptr, 0, kInt32},
    {"PodSecurityContext.runAsUser", nullptr, 0, kInt32},
    {"PodSecurityContext.runAsGroup", nullptr, 0, kInt32},
    {"PodSecurityContext.fsGroup", nullptr, 0, kInt32},
    {"PodSecurityContext.supplementalGroups", nullptr, 0, kInt32},
    {"SeccompProfile.localhostProfile", sub_path_error},
    {"Sysctl.name", sysctl_name_error},

    {"PodSpec.activeDeadlineSeconds", nullptr, 1, kInt32},
    {"PodSpec.hostname", kLabel},
    {"PodSpec.nodeName", kSubdomain},
    {"PodSpec.priorityClassName", kSubdomain},
    {"PodSpec.runtimeClassName", kSubdomain},
    {"PodSpec.serviceAccountName", kSubdomain},
    {"PodSpec.subdomain", kLabel},
    {"PodOS.name", choice_error<kOperatingSystems>},
    {"PodDNSConfig.nameservers", address_error},
    {"PodDNSConfig.searches", search_domain_error},
    {"HostAlias.ip", address_error},
    {"HostAlias.hostnames", kSubdomain},
    {"PodReadinessGate.conditionType", kKey},
    {"PodSchedulingGate.name", kKey},
    {"PodResourceClaim.name", kLabel},
    {"PodResourceClaim.resourceClaimName", kSubdomain},
    {"PodResourceClaim.resourceClaimTemplateName", kSubdomain},
    {"ResourceClaim.request", kLabel},

    {"Toleration.key", kKey},
    {"NodeSelectorRequirement.key", kKey},
    {"LabelSelectorRequirement.key", kKey},
    {"LabelSelectorRequirement.operator", choice_error<kSelectorOperators>},
    {"LabelSelectorRequirement.values", label_value_error},
    {"PreferredSchedulingTerm.weight", nullptr, 1, 100},
    {"WeightedPodAffinityTerm.weight", nullptr, 1, 100},
    {"PodAffinityTerm.topologyKey", kKey},
    {"PodAffinityTerm.namespaces", kLabel},
    {"PodAffinityTerm.matchLabelKeys", kKey},
    {"PodAffinityTerm.mismatchLabelKeys", kKey},
    {"TopologySpreadConstraint.maxSkew", nullptr, 1, kInt32},
    {"TopologySpreadConstraint.minDomains", nullptr, 1, kInt32},
    {"TopologySpreadConstraint.matchLabelKeys", kKey},

    {"JobSpec.parallelism", nullptr, 0, kInt32},
    {"JobSpec.completions", nullptr, 0, kInt32},
    {"JobSpec.activeDeadlineSeconds", nullptr, 0},
    {"JobSpec.backoffLimit", nullptr, 0, kInt32},
    {"JobSpec.backoffLimitPerIndex", nullptr, 0, kInt32},
    {"JobSpec.maxFailedIndexes", nullptr, 0, 100'000},
    {"JobSpec.ttlSecondsAfterFinished", nullptr, 0, kInt32},
    {"JobSpec.managedBy", controller_name_error},
    {"PodFailurePolicyOnPodConditionsPattern.type", kKey},
    {"PodFailurePolicyOnPodConditionsPattern.status", choice_error<kConditionStatuses>},
    {"SuccessPolicyRule.succeededCount", nullptr, 0, kInt32},
    {"CronJobSpec.startingDeadlineSeconds", nullptr, 0},
    {"CronJobSpec.successfulJobsHistoryLimit", nullptr, 0, kInt32},
    {"CronJobSpec.failedJobsHistoryLimit", nullptr, 0, kInt32},
    {"DeploymentSpec.replicas", nullptr, 0, kInt32},
    {"ReplicaSetSpec.replicas", nullptr, 0, kInt32},
    {"StatefulSetSpec.replicas", nullptr, 0, kInt32},
    {"StatefulSetSpec.serviceName", kLabel},
});
// clang-format on

}  // namespace

std::span<const FieldCheck> field_checks() { return kFieldChecks; }

std::string nearest_valid_text(const FieldCheck& check, std::string_view text) {
  const std::string_view relative = text.substr(std::min(text.find_first_not_of('/'), text.size()));
  for (const std::string& candidate :
       {std::string(relative), nearest_label_key(text), nearest_label_value(text), nearest_object_name(text),
        nearest_dns_label(text), nearest_dns_label(text.substr(0, 15)), '/' + std::string(text)}) {
    if (!candidate.empty() && check.text_error(candidate).empty()) return candidate;
  }
  return {};
}

}  // namespace usher::validators
