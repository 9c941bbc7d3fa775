#include "diagnostic/rule_ids.h"
#include "validators/rule_kit.h"
#include "view/custom_resource_definition.h"

namespace usher::validators {
namespace {

// Returns whether it found a fault.
bool check_against_known_kinds(const Value& object, const Kind& kind, Report& report) {
  const Value& api_version = object["apiVersion"];
  const Value& name = object["kind"];
  if (name.text() != kind.name) {
    const bool is_miscased = lower(name.text()) == lower(kind.name);
    report.error(name, fmt::format("there is no kind {}: {}", quote(name.text()),
                                   is_miscased ? "kinds are case-sensitive"
                                               : "it looks like a typo for " + std::string(kind.name)));
    report.write(name, kind.name).sure();
  }
  // A CRD may have a version that usher has not heard of.
  const bool is_right = group_of(api_version.text()) == kind.group &&
                        (!kind.is_built_into_kubernetes() || schema::type_of(api_version.text(), kind.name) != nullptr);
  if (is_right) return false;
  const std::vector<std::string_view> versions = schema::api_versions_of(kind.group, kind.name);
  // A retired version had other fields, so only its author can move to the new one.
  const bool is_retired = kind.is_built_into_kubernetes() && api_version.text().find("beta") != std::string_view::npos;
  report.error(api_version,
               is_retired ? fmt::format("Kubernetes has retired the {} of {} in favour of {}", kind.name,
                                        quote(api_version.text()), list_of(versions))
                          : fmt::format("the apiVersion {} has no kind {}", quote(api_version.text()), kind.name),
               versions.empty() ? fmt::format("write a version of {}", kind.group) : "");
  const bool is_evident = versions.size() == 1 && api_version.text().find("beta") == std::string_view::npos;
  for (const std::string_view version : versions) report.write(api_version, version).sure(is_evident);
  return true;
}

void report_missing_definition(const Subject& subject, const Value& object, const Kind& kind, Report& report) {
  std::vector<std::string_view> served;
  for (const Kind& other : built_in_kinds()) {
    if (!other.makes_no_pods && subject.context.schema.definition_of(other) != nullptr) served.emplace_back(other.name);
  }
  std::string hint =
      fmt::format("ask an administrator to install the operator that has the CRD {}", definition_name(kind));
  if (!served.empty() && !kind.makes_no_pods) hint += ", or use a kind that the cluster has: " + list_of(served);
  report.error(object["kind"], fmt::format("the cluster does not serve the kind {} of {}", kind.name, kind.group), hint)
      .rests_on = {object_name<CustomResourceDefinition>(definition_name(kind))};
}

void check_against_cluster(const Subject& subject, const Value& object, const Kind& kind, Report& report) {
  if (subject.context.schema.lacks(kind)) return report_missing_definition(subject, object, kind, report);
  const CustomResourceDefinition* definition = subject.context.schema.definition_of(kind);
  const Value& api_version = object["apiVersion"];
  if (definition == nullptr || definition->served.empty() || definition->find(api_version.text()) != nullptr) return;
  std::vector<std::string_view> versions;
  versions.reserve(definition->served.size());
  for (const auto& version : definition->served) versions.emplace_back(version.api_version);
  report
      .error(api_version, fmt::format("the cluster's CRD serves the kind {} as {}, and not as {}", kind.name,
                                      list_of(versions), quote(api_version.text())))
      .rests_on = {object_name<CustomResourceDefinition>(definition_name(kind))};
  for (const std::string_view version : versions) report.write(api_version, version);
}

void check_unknown_kind(const Subject& subject, Report& report) {
  const Workload& workload = subject.workload;
  // An object that came through the API server is of a kind that it serves. What it wraps may not be.
  if (subject.door == Door::kFile && !check_against_known_kinds(*workload.object, *workload.kind, report)) {
    check_against_cluster(subject, *workload.object, *workload.kind, report);
  }
  for (const Owner& owner : workload.owners) {
    if (owner.object != workload.object && owner.object->at("apiVersion").is_string() && subject.runs_here())
      check_against_cluster(subject, *owner.object, *owner.kind, report);
  }
}

}  // namespace

extern constinit const Rule kUnknownKindRule{
    .id = rule_id::kUnknownKind,
    .needs = Needs::kFile,
    .judges = Judges::kAnyObject,
    .summary = "A kind is in the wrong case, its apiVersion does not have it, or the cluster does not serve it.",
    .explanation =
        "kubectl answers that it has no matches for the kind. usher judges the rest of the object as the kind that "
        "was meant. A kind of the same name in another project's group passes. A custom kind's versions are those of "
        "its CRD, where that is known, and only a live cluster or a snapshot shows that a CRD is missing.",
    .example = {R"(
-apiVersion: v1
+apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
)"},
    .check = check_unknown_kind,
};

}  // namespace usher::validators
