#include "base/names.h"
#include "base/nearest_valid.h"
#include "validators/pod/validation/validation.h"
#include "validators/structure/unknown_choice.h"
#include "validators/unused_templates.h"

namespace usher::validators {
namespace {

// The checks, indexed by the numbers of the schema's types and fields.
struct CheckIndex {
  struct Checks {
    const FieldCheck* of_field = nullptr;
    const TypeCheck* of_type = nullptr;
  };
  std::vector<Checks> by_number{schema::number_count()};

  CheckIndex() {
    for (const FieldCheck& check : field_checks()) {
      const std::size_t dot = check.field.rfind('.');
      const schema::Type& holder = schema::type_named(check.field.substr(0, dot));
      by_number[holder.field(check.field.substr(dot + 1))->number].of_field = &check;
    }
    for (const auto checks : {container_checks(), resource_checks(), volume_checks(), scheduling_checks(),
                              pod_spec_checks(), controller_checks()}) {
      for (const TypeCheck& check : checks) by_number[schema::type_named(check.type).number].of_type = &check;
    }
  }
};

void validate_number(const Value& value, std::int64_t number, const FieldCheck& check, const Validation& validation) {
  const bool is_low = number < check.least;
  const std::string_view name = check.field.substr(check.field.rfind('.') + 1);
  validation.refuse(value, fmt::format("{} is {}, and must be {} {}", name, number, is_low ? "at least" : "at most",
                                       is_low ? check.least : check.most));
  // 755 was meant as the octal 0755.
  if (check.most == 0777 && !is_low && number <= 777 && value.text().find_first_of("89") == std::string_view::npos) {
    validation.report.write_octal(value, std::to_string(number));
  } else {
    validation.report.write(value, is_low ? check.least : check.most);
  }
}

void validate_field(const Value& value, const FieldCheck& check, const Validation& validation) {
  for (const Value& item : value.items()) validate_field(item, check, validation);
  if (const auto number = value.integer(); number && (*number < check.least || *number > check.most))
    validate_number(value, *number, check, validation);
  const std::string_view cause =
      check.text_error == nullptr || value.string().empty() ? "" : check.text_error(value.text());
  if (cause.empty()) return;
  validation.refuse(
      value, fmt::format("the {} {} {}", check.field.substr(check.field.rfind('.') + 1), quote(value.text()), cause));
  if (const auto number = parse_integer(value.text()); number && check.most == 65535)
    validation.report.write(value, *number);
  const std::string nearest = nearest_valid_text(check, value.text());
  nearest.empty() ? validation.report.remedy("correct the value") : validation.report.write(value, nearest);
}

class ValidationWalk {
 public:
  ValidationWalk(const Subject& subject, Report& report) : validation_{subject, report} {}

  void run(std::span<const schema::Match> matches) {
    std::size_t end_of_pods = 0;
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const schema::Match& match = matches[i];
      const auto [of_field, of_type] = index_.by_number[match.number];
      if (i == end_of_pods) validation_.pods = nullptr;
      if (of_field != nullptr) validate_field(*match.value, *of_field, validation_);
      if (of_type == nullptr) continue;
      if (validation_.pods == nullptr) {
        validation_.pods = pod_set_at(*match.value);
        end_of_pods = match.end;
      }
      of_type->check(*match.value, validation_);
    }
  }

 private:
  static const CheckIndex& check_index() {
    static const CheckIndex index;
    return index;
  }

  const PodSet* pod_set_at(const Value& value) {
    if (starts_.empty()) {
      for (const PodSet& pods : validation_.subject.workload.pod_sets)
        starts_.emplace_back(pods.job_spec->exists() ? pods.job_spec : pods.spec, &pods);
      std::ranges::sort(starts_);
    }
    const auto found = std::ranges::lower_bound(starts_, &value, {}, [](const auto& start) { return start.first; });
    return found != starts_.end() && found->first == &value ? found->second : nullptr;
  }

  const CheckIndex& index_ = check_index();
  Validation validation_;
  std::vector<std::pair<const Value*, const PodSet*>> starts_;  // each pod set's Job spec, or else its pod spec
};

void validate_name(const Subject& subject, Report& report) {
  const Value& name = (*subject.workload.object)["metadata"]["name"];
  const std::string_view cause = name.string().empty() ? "" : dns_subdomain_error(name.text());
  if (cause.empty()) return;
  report.error(name, fmt::format("the name {} {}", quote(name.text()), cause));
  report.write(name, nearest_object_name(name.text()));
}

// The API server never sees what the user wrote in such a field.
void drop_findings_on_overwritten(const Workload& workload, std::vector<Finding>& findings) {
  if (findings.empty()) return;
  for (const PodSet& pods : workload.pod_sets) {
    for (const std::string_view key : pods.overwritten) {
      if (!(*pods.spec)[key].exists()) continue;
      const FieldPath path = workload.path_of((*pods.spec)[key]);
      std::erase_if(findings, [&](const Finding& finding) { return finding.path == path; });
    }
  }
}

void check_invalid_pod(const Subject& subject, Report& report) {
  if (subject.schema_comparison().matches.empty()) return;
  if (subject.workload.kind->is_built_into_kubernetes()) validate_name(subject, report);
  report_unknown_choices(subject, report);
  ValidationWalk(subject, report).run(subject.schema_comparison().matches);
  drop_findings_on_overwritten(subject.workload, report.findings());
  soften_in_unused_templates(subject.workload, report.findings());
}

}  // namespace

extern constinit const Rule kInvalidPodRule{
    .id = "pod/invalid",
    .summary = "The API server would refuse the Job or the pod that is made of this.",
    .explanation =
        "A CRD checks little more than types, so its object is accepted and the reason ends up in an event on a child. "
        "This rule covers names, resources, ports, probes, volumes and mounts, variables, tolerations, affinity, "
        "spread constraints, security contexts, DNS, and a Job's policies and completion mode, with each controller's "
        "defaults. In the webhook, it leaves Kubernetes' own kinds to the API server, which has validated them by "
        "then.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   containers:
-    - resources: {requests: {nvidia.com/gpu: 8}}
+    - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_invalid_pod,
};

}  // namespace usher::validators
