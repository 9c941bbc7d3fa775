#include "model/names.h"
#include "model/pod_counts.h"
#include "validators/rule_kit.h"
#include "validators/structure/nearest_valid.h"

namespace usher::validators {
namespace {

constexpr std::size_t kLongestDnsLabel = 63;

// What a controller makes of the name, and how long that may be.
struct DerivedName {
  std::string_view what;
  std::string suffix;
  std::size_t limit = kLongestDnsLabel;
  bool certain = true;
};

struct NameRules {
  std::vector<DerivedName> derived;
  bool needs_dns1035 = false;
};

std::string last_index(const Value& count, model::Count when_absent = 1) {
  return std::to_string(std::max<std::int64_t>(model::count_in(count, when_absent).value_or(1), 1) - 1);
}

NameRules job_names(const Value& spec) {
  NameRules rules;
  if (!spec["manualSelector"].is_true()) rules.derived.push_back({"the job-name label of its pods", ""});
  if (spec["completionMode"].string() == "Indexed" && spec["completions"].integer() > 0) {
    rules.derived.push_back({"the hostname of its last pod", '-' + last_index(spec["completions"])});
  }
  return rules;
}

NameRules jobset_names(const Value& spec, std::size_t name_length) {
  NameRules rules{.needs_dns1035 = spec["replicatedJobs"].size() > 0};
  rules.derived.reserve(spec["replicatedJobs"].size());
  for (const Value& job : spec["replicatedJobs"].items()) {
    const Value& job_spec = job.at("template.spec");
    std::string suffix = '-' + std::string(job["name"].string()) + '-' + last_index(job["replicas"]);
    if (job_spec["completionMode"].string() != "NonIndexed" && job_spec["completions"].is_set()) {
      rules.derived.push_back(
          {"the name of its last pod", std::move(suffix) + '-' + last_index(job_spec["completions"]) + "-xxxxx"});
    } else {
      rules.derived.push_back({"the name of its last Job", std::move(suffix)});
    }
  }
  if (const Value& coordinator = spec["coordinator"]; coordinator.is_object()) {
    const std::string_view subdomain = spec.at("network.subdomain").string();
    rules.derived.push_back(
        {"the coordinator's address",
         fmt::format("-{}-{}-{}.{}", coordinator["replicatedJob"].string(),
                     coordinator["jobIndex"].integer().value_or(0), coordinator["podIndex"].integer().value_or(0),
                     subdomain.empty() ? std::string(name_length, 'x') : std::string(subdomain))});
  }
  return rules;
}

NameRules volcano_names(const Value& spec) {
  NameRules rules;
  for (const Value& task : spec["tasks"].items()) {
    rules.derived.push_back(
        {"the name of its last pod", fmt::format("-{}-{}", task["name"].string(), last_index(task["replicas"]))});
  }
  return rules;
}

NameRules name_rules(const model::Kind& kind, const Value& spec, std::size_t name_length) {
  constexpr std::string_view kRevision = "its pods' revision label, whose hash has up to 10 characters,";
  const std::string hash = "-xxxxxxxxxx";
  if (kind.is("batch", "Job")) return job_names(spec);
  if (kind.is("batch", "CronJob")) return {{{"the names of its Jobs", "-xxxxxxxxxx"}}};
  if (kind.is("jobset.x-k8s.io", "JobSet")) return jobset_names(spec, name_length);
  if (kind.is("batch.volcano.sh", "Job")) return volcano_names(spec);
  if (kind.is("apps", "StatefulSet"))
    return {{{kRevision, hash, kLongestDnsLabel, name_length + 2 > kLongestDnsLabel}}};
  if (kind.is("leaderworkerset.x-k8s.io", "LeaderWorkerSet")) {
    return {
        {{"its Service's name", ""}, {kRevision, '-' + last_index(spec["replicas"]) + hash, kLongestDnsLabel, false}},
        true};
  }
  if (kind.is("kubeflow.org", "MPIJob")) {
    return {{{"its last worker's hostname", "-worker-" + last_index(spec.at("mpiReplicaSpecs.Worker.replicas"))}},
            true};
  }
  if (kind.custom) return {};
  if (kind.group == "kubeflow.org") return {{{"its name", ""}}, true};
  if (kind.group == "ray.io")
    return {{{"its name, to which KubeRay adds,", "", kind.name == "RayCluster" ? 53U : 47U}}};
  return {};
}

void check_name_too_long(const Subject& subject, Report& report) {
  constexpr std::size_t kLongestPrefix = 58;
  const model::Workload& workload = subject.workload;
  const Value& metadata = (*workload.object)["metadata"];
  const bool generated = metadata["name"].string().empty();
  if (workload.name.empty()) return;
  const Value& field = metadata[generated ? "generateName" : "name"];
  const std::string name =
      generated ? std::string(workload.name.substr(0, kLongestPrefix)) + "xxxxx" : std::string(workload.name);
  const NameRules rules = name_rules(*workload.kind, (*workload.object)["spec"], name.size());

  const auto excess = [&](const DerivedName& derived) {
    return std::max(name.size() + derived.suffix.size(), derived.limit) - derived.limit;
  };
  const auto worst = std::ranges::max_element(rules.derived, {}, [&](const DerivedName& derived) {
    return std::pair(derived.certain && excess(derived) > 0, excess(derived));
  });
  if (worst != rules.derived.end() && excess(*worst) > 0) {
    const std::size_t written = generated ? name.size() - 5 : name.size();
    const std::size_t room = written - std::min(written, excess(*worst));
    report.add(error_if(worst->certain), field,
               fmt::format("the name is too long: {} would have {} characters ({}), and {} are allowed", worst->what,
                           name.size() + worst->suffix.size(), quote(name + worst->suffix), worst->limit),
               room == 0
                   ? "shorten it, and the names that are joined to it"
                   : fmt::format("shorten it to {}, as in\n{}", count_of(static_cast<std::int64_t>(room), "character"),
                                 entry_line(field.key(), nearest_object_name(workload.name.substr(0, room)))));
  } else if (const std::string_view cause = model::dns1035_label_error(name); rules.needs_dns1035 && !cause.empty()) {
    std::string valid = nearest_object_name(workload.name);
    std::ranges::replace(valid, '.', '-');
    report.error(field, fmt::format("the name {} becomes part of host names, so it {}", quote(workload.name), cause),
                 "write a name such as\n" + entry_line(field.key(), valid[0] <= '9' ? "job-" + valid : valid));
  }
}

}  // namespace

extern constinit const Rule kNameTooLongRule{
    .id = "structure/name-too-long",
    .summary = "Names that a controller derives from this one are too long, or are no host names.",
    .explanation =
        "Controllers append to an object's name to name its Jobs, pods and labels, which hold 63 characters. "
        "It is a warning where the length depends on a hash, as for a StatefulSet.",
    .example = {R"(
 apiVersion: batch/v1
 kind: CronJob
 metadata:
-  name: nightly-evaluation-of-the-multilingual-speech-baseline
+  name: nightly-speech-evaluation
)"},
    .check = check_name_too_long,
};

}  // namespace usher::validators
