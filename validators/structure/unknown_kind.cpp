#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_unknown_kind(const Subject& subject, Report& report) {
  if (subject.door != Door::kFile) return;
  const Kind& kind = *subject.workload.kind;
  const Value& api_version = (*subject.workload.object)["apiVersion"];
  const Value& name = (*subject.workload.object)["kind"];
  if (name.text() != kind.name) {
    report.error(name, fmt::format("there is no kind {}: kinds are case-sensitive", quote(name.text())));
    report.write(name, kind.name).sure();
  }
  // A CRD may have a version that usher has not heard of.
  const bool is_right = group_of(api_version.text()) == kind.group &&
                        (!kind.is_built_into_kubernetes() || schema::type_of(api_version.text(), kind.name) != nullptr);
  if (is_right) return;
  const std::vector<std::string_view> versions = schema::api_versions_of(kind.group, kind.name);
  report.error(api_version, fmt::format("the apiVersion {} has no kind {}", quote(api_version.text()), kind.name),
               fmt::format("write a version of {}", kind.group));
  // A retired version had other fields, so only its author can move to the new one.
  const bool is_evident = versions.size() == 1 && api_version.text().find("beta") == std::string_view::npos;
  if (!versions.empty()) report.findings().back().hint.clear();
  for (const std::string_view version : versions) report.write(api_version, version).sure(is_evident);
}

}  // namespace

extern constinit const Rule kUnknownKindRule{
    .id = "structure/unknown-kind",
    .needs = Needs::kFile,
    .summary = "A workload's kind is in the wrong case, or its apiVersion does not have it.",
    .explanation =
        "kubectl answers that it has no matches for the kind. usher judges the rest of the object as the kind that "
        "was meant. A kind of the same name in another project's group passes.",
    .example = {R"(
-apiVersion: v1
+apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
)"},
    .check = check_unknown_kind,
};

}  // namespace usher::validators
