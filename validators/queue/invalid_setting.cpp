#include <array>
#include <charconv>
#include <cmath>

#include <set>

#include "base/names.h"
#include "validators/gang/gang.h"
#include "validators/rule_kit.h"
#include "workload/adapters/adapter.h"

namespace usher::validators {
namespace {

// A time with units, such as 4h, 1h30m or 1.5d.
std::optional<std::int64_t> seconds_in(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 4> kUnits{{{"s sec secs second seconds", 1},
                                                                       {"m min mins minute minutes", 60},
                                                                       {"h hr hrs hour hours", 3600},
                                                                       {"d day days", 86'400}}};
  double total = 0;
  while (!text.empty()) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
    text.remove_prefix(static_cast<std::size_t>(end - text.begin()));
    const std::string unit = lower(text.substr(0, text.find_first_of("0123456789")));
    const auto* known =
        std::ranges::find_if(kUnits, [&](const auto& row) { return contains(split(row.first, ' '), unit); });
    if (error != std::errc() || known == kUnits.end()) return std::nullopt;
    total += number * known->second;
    text.remove_prefix(unit.size());
  }
  return total >= 1 && total <= INT32_MAX ? std::optional(std::llround(total)) : std::nullopt;
}

// The limit has risen from release to release, so passing it is only a warning.
constexpr std::size_t kMostKueuePodSets = 18;

void check_min_parallelism(const Value& field, const PodSet& pods, bool elastic, Report& report) {
  if (!field.is_string() || !pods.count) return;
  const auto least = parse_size(field.text());
  if (elastic) {
    report.error(field, fmt::format("an elastic Job cannot have {}", field.key()),
                 fmt::format("remove it, or remove {}", keys::kElasticJob));
    report.remove(field);
  } else if (!least || *least >= *pods.count) {
    report.error(field,
                 fmt::format("{} is {}, and must be at least 1 and fewer than the Job's {}", field.key(),
                             quote(field.text()), count_of(*pods.count, "pod")),
                 *pods.count < 2 ? "remove it, since one pod cannot be admitted in part"
                                 : "remove it, or write\n" + entry_line(field.key(), std::to_string(*pods.count - 1)));
    *pods.count < 2 ? report.remove(field) : report.write(field, std::to_string(*pods.count - 1));
  }
}

void check_equal_completions(const Value& field, const Value& spec, Report& report) {
  if (!field.is_string()) return;
  const std::optional<bool> flag = parse_flag(field.text());
  if (!flag) {
    report.error(field,
                 fmt::format("{} is {}, which Kueue does not read as a boolean", field.key(), quote(field.text())),
                 "write\n" + entry_line(field.key(), "true"));
    report.write(field, "true");
  } else if (*flag && (spec["completionMode"].string() != "Indexed" ||
                       count_in(spec["parallelism"], 1) != count_in(spec["completions"], 1))) {
    report.error(field, fmt::format("{} needs an indexed Job with as many completions as parallel pods", field.key()),
                 fmt::format("write in the Job's spec\ncompletionMode: Indexed\ncompletions: {}",
                             spec["parallelism"].integer().value_or(1)));
    report.remedy("make it an indexed Job with as many completions as parallel pods")
        .set({spec, "completionMode"}, "Indexed")
        .set({spec, "completions"}, spec["parallelism"].integer().value_or(1));
  }
}

void check_pod_group(const Metadata& pod, Report& report) {
  const Value& name =
      pod.labels.has(keys::kPodGroupName) ? pod.labels[keys::kPodGroupName] : pod.annotations[keys::kPodGroupName];
  const Value& count = pod.annotations[keys::kPodGroupCount];
  if (!name.text().empty() && !count.is_set() && !pod.labels.has(keys::kPodGroupCount)) {
    report.error(name, fmt::format("a pod of the group {} must say how many pods the group has", quote(name.text())),
                 "add the annotation\n" + entry_line(keys::kPodGroupCount, "2"));
  } else if (count.is_string() && name.text().empty()) {
    report.error(count, "the pod says how many pods its group has, but names no group",
                 "add the label\n" + entry_line(keys::kPodGroupName, "GROUP"));
  } else if (count.is_string() && !parse_size(count.text())) {
    report.error(count, fmt::format("{} is {}, and must be a whole number from 1", count.key(), quote(count.text())),
                 "write the number of pods in the group, as in\n" + entry_line(count.key(), "2"));
  }
  const Value& workload = pod.labels.has(keys::kPrebuiltWorkload) ? pod.labels[keys::kPrebuiltWorkload]
                                                                  : pod.annotations[keys::kPrebuiltWorkload];
  if (workload.string().empty() || name.string().empty() || workload.text() == name.text()) return;
  // Only newer releases read these two as annotations.
  report.add(error_if(pod.labels.has(keys::kPrebuiltWorkload) && pod.labels.has(keys::kPodGroupName)), workload,
             fmt::format("the prebuilt Workload of a pod group must have the group's name, {}", quote(name.text())),
             {});
  report.write(workload, name.text());
}

// The names of the controllers that must agree before Kueue admits the workload.
void check_admission_gates(const Subject& subject, const Value& field, Report& report) {
  if (field.string().empty()) return;
  std::set<std::string_view> seen;
  for (const std::string_view item : split(field.text(), ',')) {
    const std::string_view gate = trim(item);
    const std::size_t slash = gate.find('/');
    const bool is_valid = slash != std::string_view::npos && slash + 1 < gate.size() && gate.size() <= 63 &&
                          gate.find(' ') == std::string_view::npos &&
                          dns_subdomain_error(gate.substr(0, slash)).empty();
    if (is_valid && seen.insert(gate).second) continue;
    const KueueSettings* settings = subject.cluster.kueue_settings();
    const bool* reads_gates = settings == nullptr ? nullptr : find(settings->feature_gates, "AdmissionGatedBy");
    report.add(
        error_if(reads_gates != nullptr && *reads_gates), field,
        fmt::format("Kueue refuses the admission gate {} where it reads such gates: {}", quote(gate),
                    is_valid ? "it is listed twice" : "it must be a domain, a slash and a name, in 63 characters"),
        "write each controller once, with commas between, as in\n" + entry_line(field.key(), "example.com/budget"));
    return;
  }
}

void check_volcano_minimum(const Subject& subject, const Owner& owner, Report& report) {
  const std::optional<Gang> gang = owner.volcano_spec != nullptr ? gang_of(subject, owner) : std::nullopt;
  if (!gang || gang->minimum <= gang->pods) return;
  report
      .error(*gang->field, fmt::format("{} is {}, and the tasks have only {}", gang->field->key(), gang->minimum,
                                       count_of(gang->pods, "pod")))
      .is_about_omission = true;
  report.write(*gang->field, gang->pods);
}

// YuniKorn rejects an application with task groups unless its queue starts applications in the order of their arrival.
void check_yunikorn_gang(const Placement& placement, Report& report) {
  if (placement.source != Placement::Source::kYuniKorn || placement.outcome != Placement::Outcome::kPlaced ||
      placement.pods == nullptr)
    return;
  const Value& groups = placement.pods->metadata.annotations[kTaskGroups];
  if (placement.queue == nullptr || placement.queue->path != placement.path || read_task_groups(groups).empty()) return;
  const Queue* setter = placement.queue;
  while (setter->sort_policy.empty() && setter->parent != nullptr) setter = setter->parent;
  if (setter->sort_policy != "fair") return;
  report
      .error(groups,
             fmt::format("YuniKorn takes gangs only in a fifo queue, and {} has the sort policy fair",
                         printable(placement.path)),
             "name a fifo queue, or remove the task groups")
      .rests_on = objects_behind(placement);
}

void check_invalid_setting(const Subject& subject, Report& report) {
  for (const Owner& owner : subject.workload.owners) check_volcano_minimum(subject, owner, report);
  for (const Placement& placement : subject.placements()) check_yunikorn_gang(placement, report);
  if (subject.door == Door::kStored) return;
  const Workload& workload = subject.workload;
  const Kind& kind = *workload.kind;
  const Metadata& queued = queued_metadata(workload);

  if (const Value& seconds = queued.labels[keys::kMaxExecTime];
      seconds.is_string() && !(parse_integer(seconds.text()) > 0)) {
    report.error(seconds, fmt::format("{} is {}, and must be a whole number of seconds from 1", seconds.key(),
                                      quote(seconds.text())));
    if (const std::optional<std::int64_t> meant = seconds_in(seconds.text())) {
      report.write(seconds, std::to_string(*meant));
    } else {
      report.remedy("write the longest that it may run, in seconds and in quotes; or remove the label, for no limit");
    }
  }
  const Value& elastic = queued.annotations[keys::kElasticJob];
  const bool is_elastic = elastic.string() == "true";
  if (is_elastic && !kind.may_be_elastic && !kind.custom) {
    report.error(elastic, fmt::format("Kueue has no elastic {}: only Jobs and Ray's kinds can be", kind.name),
                 fmt::format("remove {}", elastic.key()));
    report.remove(elastic);
  }
  check_admission_gates(subject, queued.annotations["kueue.x-k8s.io/admission-gated-by"], report);
  // Kueue itself lowers a running Job's parallelism when it admits a part of it.
  const bool may_be_partly_admitted = subject.door == Door::kValidate &&
                                      workload.object->at("spec.suspend").text() == "false" &&
                                      workload.object->at("metadata.resourceVersion").is_set();
  if (is_queued_as_a_job(workload) && !may_be_partly_admitted) {
    const PodSet& pods = workload.pod_sets.front();
    check_min_parallelism(queued.annotations[keys::kMinParallelism], pods, is_elastic, report);
    check_equal_completions(queued.annotations[keys::kCompletionsEqualParallelism], *pods.job_spec, report);
  }
  if (workload.pod_sets.size() > kMostKueuePodSets && subject.kueue().is_named() && !kind.custom &&
      kind.queue_site == QueueSite::kObject) {
    report.warning(queue_label_path(workload),
                   fmt::format("the {} has {} pod sets, and Kueue takes {} at most", kind.name,
                               workload.pod_sets.size(), kMostKueuePodSets),
                   "join the pod sets that are alike, with more replicas each");
  }
  const bool is_kueues = subject.kueue().is_named() || queued.labels["kueue.x-k8s.io/managed"].text() == "true";
  if (!is_kueues) return;
  if (kind.is_pod()) check_pod_group(queued, report);
  if (kind.adapter != nullptr && kind.adapter->check_kueue != nullptr && kind.queue_site == QueueSite::kObject &&
      !workload.kueue.integration_is_off && !workload.kueue.pods_admitted_alone) {
    kind.adapter->check_kueue(workload, workload.owners.front(), report);
  }
}

}  // namespace

extern constinit const Rule kInvalidSettingRule{
    .id = "queue/invalid-setting",
    .summary = "A workload has a setting that its queue's scheduler refuses.",
    .explanation =
        "This covers partial admission, `job-completions-equal-parallelism`, the longest running time, elastic "
        "jobs, admission gates, the name and size of a pod group, and what Kueue demands of Ray and Spark. It also "
        "covers a Volcano Job whose `minAvailable` is above its pods, and YuniKorn's task groups in a queue that is "
        "not first in, first out.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
   annotations:
-    kueue.x-k8s.io/job-min-parallelism: "4"
+    kueue.x-k8s.io/job-min-parallelism: "2"
 spec:
   parallelism: 4
   template:
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_invalid_setting,
};

}  // namespace usher::validators
