#include "validators/pod/containers.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

using schema::Mismatch;

void report_missing(const Subject& subject, const Value& map, const schema::Field& field, Report& report) {
  const std::string_view holder = map.key().empty() && map.parent() != nullptr ? map.parent()->key() : map.key();
  std::string lacking = holder.empty() ? "the object" : quote(holder);
  if (map.key().empty() && !holder.empty())
    lacking = (map["name"].is_string() ? quote(map["name"].text()) + " in " : "an item of ") + lacking;
  report.error(subject.workload.path_of(map).child(field.name), fmt::format("{} needs \"{}\"", lacking, field.name));
  for (const std::string_view choice : field.type->choices) report.write({map, field.name}, choice);
  if (field.type->choices.empty()) report.remedy(fmt::format("add \"{}:\" with its value", field.name));
}

bool has_unknown_field(const Subject& subject, const Value& map) {
  return std::ranges::any_of(subject.mismatches(), [&](const Mismatch& mismatch) {
    return mismatch.kind == Mismatch::Kind::kUnknownField && mismatch.value->parent() == &map;
  });
}

// Spark and Airflow take a Pod without containers or an image as the template for their own.
bool may_be_a_template(const Subject& subject) { return subject.has_placeholders && subject.workload.kind->is_pod(); }

// What validation wants of a pod template besides what its schema requires.
void check_template_fields(const Subject& subject, const PodSet& pods, Report& report) {
  const auto require = [&](const Value& map, std::string_view type, std::string_view key) {
    const bool is_absent = !map[key].is_set() || (map[key].is_string() && map[key].text().empty());
    if (is_absent && !has_unknown_field(subject, map))
      report_missing(subject, map, *schema::type_named(type).field(key), report);
  };
  require(*pods.pod_template, "PodTemplateSpec", "spec");
  if (subject.workload.owner_of(pods).kind->validation == ValidatedWhen::kWithThePod) return;
  const std::size_t before = report.findings().size();
  for_each_container(*pods.spec, [&](const Value& container) { require(container, "Container", "image"); });
  for (Finding& finding : std::span(report.findings()).subspan(before))
    finding.severity = error_if(!may_be_a_template(subject));

  const Value& policy = (*pods.spec)["restartPolicy"];
  if (!pods.job_spec->exists() || pods.restart_policy_has_default || !pods.spec->is_object()) return;
  if ((policy.is_set() && (!policy.is_string() || !policy.text().empty())) || has_unknown_field(subject, *pods.spec))
    return;
  const FieldPath path = subject.workload.path_of(*pods.spec).child("restartPolicy");
  report.error(path, "a Job's pods need a restartPolicy, since the default, Always, would never let them end");
  for (const std::string_view choice : {"Never", "OnFailure"}) report.write(path, choice);
}

void check_missing_field(const Subject& subject, Report& report) {
  if (subject.schema_comparison().matches.empty()) return;
  for (const Mismatch& mismatch : subject.mismatches()) {
    if (mismatch.kind != Mismatch::Kind::kMissingField) continue;
    // A CRD's own demands differ from version to version, and its webhook may meet them.
    const bool is_certain = mismatch.holder->is_kubernetes() && !subject.workload.kind->operator_may_complete_pods;
    if (!is_certain && (subject.is_accepted_by_api_server() || mismatch.field->type->is_scalar())) continue;
    report_missing(subject, *mismatch.value, *mismatch.field, report);
    const bool may_be_filled_in = may_be_a_template(subject) && mismatch.field->name == "containers";
    if (!is_certain || may_be_filled_in) report.findings().back().severity = Severity::kWarning;
  }
  const Value& object = *subject.workload.object;
  if (!object["spec"].is_set() && !subject.workload.kind->is_pod() &&
      !subject.workload.kind->operator_may_complete_pods && !has_unknown_field(subject, object)) {
    report.add(error_if(subject.workload.kind->is_built_into_kubernetes()), FieldPath().child("spec"),
               fmt::format("the {} has no \"spec:\"", subject.workload.kind->name), "add it, or check its indentation");
  } else if (subject.workload.pod_sets.empty() && subject.mismatches().empty() &&
             subject.workload.kind->is_built_into_kubernetes()) {
    report.error(object["spec"], fmt::format("the {} has no pod template", subject.workload.kind->name),
                 "add it, or check its indentation");
  }
  for (const PodSet& pods : subject.workload.pod_sets) {
    if (pods.is_whole_template && !subject.workload.kind->operator_may_complete_pods)
      check_template_fields(subject, pods, report);
  }
}

}  // namespace

extern constinit const Rule kMissingFieldRule{
    .id = "pod/missing-field",
    .needs_whole_object = true,
    .is_general = true,
    .summary = "A field that the API server requires is left out, or is empty.",
    .explanation =
        "A container needs a name and an image, and a Job's pods a `restartPolicy`. A map or list that only a CRD "
        "requires is a "
        "warning, since its operator may fill that in.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
   template:
     spec:
+      restartPolicy: Never
       containers:
         - {name: main, image: trainer}
)"},
    .check = check_missing_field,
};

}  // namespace usher::validators
