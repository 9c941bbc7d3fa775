#include "model/pod_counts.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// The limit has risen from release to release, so passing it is only a warning.
constexpr std::size_t kMostKueuePodSets = 18;

void check_min_parallelism(const Value& field, const PodSet& pods, bool elastic, Report& report) {
  if (!field.is_string() || !pods.count) return;
  const auto least = parse_size(field.text());
  if (elastic) {
    report.error(field, fmt::format("an elastic Job cannot have {}", field.key()),
                 fmt::format("remove it, or remove {}", keys::kElasticJob));
  } else if (!least || *least >= *pods.count) {
    report.error(field,
                 fmt::format("{} is {}, and must be from 1 to one less than the Job's {}", field.key(),
                             quote(field.text()), count_of(*pods.count, "pod")),
                 *pods.count < 2 ? "remove it"
                                 : "remove it, or write\n" + entry_line(field.key(), std::to_string(*pods.count - 1)));
  }
}

void check_equal_completions(const Value& field, const Value& spec, Report& report) {
  if (!field.is_string()) return;
  const std::optional<bool> flag = parse_flag(field.text());
  if (!flag) {
    report.error(field,
                 fmt::format("{} is {}, which Kueue does not read as a boolean", field.key(), quote(field.text())),
                 "write\n" + entry_line(field.key(), "true"));
  } else if (*flag && (spec["completionMode"].string() != "Indexed" ||
                       model::count_in(spec["parallelism"], 1) != model::count_in(spec["completions"], 1))) {
    report.error(field, fmt::format("{} needs an indexed Job with as many completions as parallel pods", field.key()),
                 fmt::format("write in the Job's spec\ncompletionMode: Indexed\ncompletions: {}",
                             spec["parallelism"].integer().value_or(1)));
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
}

void check_invalid_setting(const Subject& subject, Report& report) {
  // Kueue itself lowers a Job's parallelism when it admits part of it.
  if (subject.stage == Stage::kStored) return;
  const model::Workload& workload = subject.workload;
  const model::Kind& kind = *workload.kind;
  const Metadata& queued = queued_metadata(workload);

  if (const Value& seconds = queued.labels[keys::kMaxExecTime];
      seconds.is_string() && !(model::parse_integer(seconds.text()) > 0)) {
    report.error(
        seconds,
        fmt::format("{} is {}, and must be a whole number of seconds from 1", seconds.key(), quote(seconds.text())),
        "write, for one hour,\n" + entry_line(seconds.key(), "3600"));
  }
  const Value& elastic = queued.annotations[keys::kElasticJob];
  const bool is_elastic = elastic.string() == "true";
  if (is_elastic && kind.group != "batch" && kind.group != "ray.io" && !kind.custom && !kind.is("", "Pod")) {
    report.error(elastic, fmt::format("Kueue has no elastic {}: only Jobs and Ray's kinds can be", kind.name),
                 fmt::format("remove {}", elastic.key()));
  }
  if (kind.group == "batch" && !workload.pod_sets.empty()) {
    const PodSet& pods = workload.pod_sets.front();
    check_min_parallelism(queued.annotations[keys::kMinParallelism], pods, is_elastic, report);
    check_equal_completions(queued.annotations[keys::kCompletionsEqualParallelism], *pods.pod_template->parent(),
                            report);
  }
  if (workload.pod_sets.size() > kMostKueuePodSets && subject.kueue().is_named() && !kind.custom &&
      kind.queue_site == model::QueueSite::kObject) {
    report.warning(queue_label_path(workload),
                   fmt::format("the {} has {} pod sets, and Kueue takes {} at most", kind.name,
                               workload.pod_sets.size(), kMostKueuePodSets),
                   "join the pod sets that are alike, with more replicas each");
  }
  if (kind.is("", "Pod") && subject.kueue().is_named()) check_pod_group(queued, report);
}

}  // namespace

extern constinit const Rule kInvalidSettingRule{
    .id = "queue/invalid-setting",
    .summary = "One of Kueue's settings for a workload has a value that Kueue refuses.",
    .explanation =
        "This covers partial admission, `job-completions-equal-parallelism`, the longest running time, elastic "
        "jobs, and the name and size of a pod group.",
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
