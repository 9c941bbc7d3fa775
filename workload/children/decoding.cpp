// What the API server makes of an object's text before any admission plugin sees it.
#include <algorithm>
#include <utility>

#include "cel/library/quantity.h"
#include "workload/children/forecast.h"

namespace usher {
namespace {

struct ApiDefault {
  std::string_view type;
  std::string_view field;
  std::string_view value;
  Type value_type = Type::kString;
};

constexpr ApiDefault kApiDefaults[] = {
    {"PodSpec", "dnsPolicy", "ClusterFirst"},
    {"PodSpec", "restartPolicy", "Always"},
    {"PodSpec", "schedulerName", "default-scheduler"},
    {"PodSpec", "terminationGracePeriodSeconds", "30", Type::kNumber},
    {"Container", "terminationMessagePath", "/dev/termination-log"},
    {"Container", "terminationMessagePolicy", "File"},
    {"ContainerPort", "protocol", "TCP"},
    {"Probe", "timeoutSeconds", "1", Type::kNumber},
    {"Probe", "periodSeconds", "10", Type::kNumber},
    {"Probe", "successThreshold", "1", Type::kNumber},
    {"Probe", "failureThreshold", "3", Type::kNumber},
    {"HTTPGetAction", "path", "/"},
    {"HTTPGetAction", "scheme", "HTTP"},
    {"GRPCAction", "service", ""},
    {"ObjectFieldSelector", "apiVersion", "v1"},
    {"ResourceFieldSelector", "divisor", "0"},
    {"ConfigMapVolumeSource", "defaultMode", "420", Type::kNumber},
    {"SecretVolumeSource", "defaultMode", "420", Type::kNumber},
    {"DownwardAPIVolumeSource", "defaultMode", "420", Type::kNumber},
    {"ProjectedVolumeSource", "defaultMode", "420", Type::kNumber},
    {"HostPathVolumeSource", "type", ""},
    {"ServiceAccountTokenProjection", "expirationSeconds", "3600", Type::kNumber},
    {"PersistentVolumeClaimSpec", "volumeMode", "Filesystem"},
    {"JobSpec", "parallelism", "1", Type::kNumber},
    {"JobSpec", "completionMode", "NonIndexed"},
    {"JobSpec", "suspend", "false", Type::kBoolean},
    {"JobSpec", "manualSelector", "false", Type::kBoolean},
    {"CronJobSpec", "concurrencyPolicy", "Allow"},
    {"CronJobSpec", "suspend", "false", Type::kBoolean},
    {"CronJobSpec", "successfulJobsHistoryLimit", "3", Type::kNumber},
    {"CronJobSpec", "failedJobsHistoryLimit", "1", Type::kNumber},
    {"DeploymentSpec", "replicas", "1", Type::kNumber},
    {"DeploymentSpec", "revisionHistoryLimit", "10", Type::kNumber},
    {"DeploymentSpec", "progressDeadlineSeconds", "600", Type::kNumber},
    {"ReplicaSetSpec", "replicas", "1", Type::kNumber},
    {"StatefulSetSpec", "replicas", "1", Type::kNumber},
    {"StatefulSetSpec", "revisionHistoryLimit", "10", Type::kNumber},
    {"StatefulSetSpec", "podManagementPolicy", "OrderedReady"},
    {"DaemonSetSpec", "revisionHistoryLimit", "10", Type::kNumber},
};

// Go cannot tell `false` or 0 from absence in these, so they vanish.
constexpr std::string_view kPlainFields[] = {"hostNetwork",
                                             "hostPID",
                                             "hostIPC",
                                             "stdin",
                                             "stdinOnce",
                                             "tty",
                                             "readOnly",
                                             "hostPort",
                                             "timeoutSeconds",
                                             "periodSeconds",
                                             "successThreshold",
                                             "failureThreshold",
                                             "initialDelaySeconds",
                                             "minReadySeconds",
                                             "paused"};

// Their defaults are whole maps, and are left unknown.
constexpr std::pair<std::string_view, std::string_view> kUnmodelledFields[] = {
    {"DeploymentSpec", "strategy"},
    {"DaemonSetSpec", "updateStrategy"},
    {"StatefulSetSpec", "updateStrategy"},
    {"StatefulSetSpec", "persistentVolumeClaimRetentionPolicy"},
};

constexpr std::string_view kWebhooksMayAddToPods =
    "nodeSelector tolerations affinity topologySpreadConstraints priorityClassName runtimeClassName volumes "
    "imagePullSecrets activeDeadlineSeconds automountServiceAccountToken dnsConfig hostUsers hostAliases "
    "schedulingGates resourceClaims resources";

bool vanishes(const Value& value, const schema::Field& field) {
  if (!value.is_set()) return true;
  if (field.required) return false;
  if (value.is_array() || field.type->shape == schema::Shape::kMap) return value.size() == 0;
  if (value.is_string()) return value.text().empty() && field.name != "storageClassName";
  return (value.text() == "false" || value.text() == "0") && contains(kPlainFields, field.name);
}

std::string_view pull_policy_for(std::string_view image) {
  const std::string_view name = image.substr(0, image.find('@'));
  const bool has_tag = name.find(':', name.rfind('/') + 1) != std::string_view::npos;
  return name.ends_with(":latest") || (!has_tag && name == image) ? "Always" : "IfNotPresent";
}

void add_job_defaults(Forecast& spec) {
  if (spec.find("completions") == nullptr && spec.find("parallelism") == nullptr)
    spec.set_default("completions", "1", Type::kNumber);
  spec.set_default("backoffLimit", spec.find("backoffLimitPerIndex") != nullptr ? "2147483647" : "6", Type::kNumber);
  spec.set_default("podReplacementPolicy", spec.find("podFailurePolicy") != nullptr ? "Failed" : "TerminatingOrFailed");
}

void add_defaults(Forecast& forecast, std::string_view type) {
  if (type == "JobSpec") add_job_defaults(forecast);
  for (const ApiDefault& row : kApiDefaults) {
    if (row.type == type) forecast.set_default(row.field, row.value, row.value_type);
  }
  for (const auto& [owner, field] : kUnmodelledFields) {
    if (owner == type) forecast.set_unknown(field);
  }
  if (type == "Volume" && forecast.children().size() == 1) forecast.map("emptyDir");
  if (type == "Container") {
    forecast.set_default("imagePullPolicy", pull_policy_for(forecast.text_at("image")));
    forecast.map("resources");
  }
  if (type != "PodSpec") return;
  forecast.map("securityContext");
  for (const auto& [from, to] :
       {std::pair("serviceAccountName", "serviceAccount"), std::pair("serviceAccount", "serviceAccountName")}) {
    if (const Forecast* account = forecast.find(from)) forecast.set_copy(to, *account);
  }
  // A webhook may add containers too, but that excuses none of those that are written.
  for (const std::string_view name : {"containers", "initContainers"}) {
    if (Forecast* containers = forecast.find(name)) containers->webhooks_may_add = {};
  }
}

}  // namespace

Forecast& Forecast::stand_for(const Value& written, const schema::Type& described_by) {
  if (!written.exists()) return *this;
  type = written.type();
  text = written.text();
  source = &written;
  if (is_container() || described_by.shape == schema::Shape::kQuantity) undecoded_ = &described_by;
  if (written.is_object() && described_by.name == "PodSpec") webhooks_may_add = kWebhooksMayAddToPods;
  return *this;
}

Forecast& Forecast::decode() {
  const schema::Type& described_by = *std::exchange(undecoded_, nullptr);
  if (!is_container()) {
    type = Type::kString;
    const std::optional<std::string> canonical = cel::canonical_quantity(text);
    if (canonical) text = keep({*canonical});
    if (!canonical) standing = Standing::kUnknown;
    return *this;
  }
  const schema::Type& element = described_by.element != nullptr ? *described_by.element : schema::any_type();
  for (const Value& item : source->items()) append().stand_for(item, element);
  // A Job's spec gets its defaults only in a Job, and not in a CronJob's template.
  const bool is_job_template = described_by.name == "JobTemplateSpec";
  for (const Value& member : source->members()) {
    const schema::Field* field = described_by.field(member.key());
    if (field != nullptr ? vanishes(member, *field) : !member.is_set()) continue;
    append(member.key()).stand_for(member, field != nullptr ? *field->type : element).gets_defaults_ = !is_job_template;
  }
  if (type == Type::kObject && !described_by.name.empty() && gets_defaults_) add_defaults(*this, described_by.name);
  return *this;
}

}  // namespace usher
