#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_null_value(const Subject& subject, Report& report) {
  constexpr auto kMaps = std::to_array<std::string_view>({"labels", "nodeSelector", "limits", "requests"});
  for (const schema::Mismatch& mismatch : subject.mismatches()) {
    if (mismatch.kind != schema::Mismatch::Kind::kNullEntry || !contains(kMaps, mismatch.field->name)) continue;
    report.warning(*mismatch.value, fmt::format("{} has no value, so kubectl drops it from the {} without a word",
                                                quote(mismatch.value->key()), mismatch.field->name));
    report.remedy("write its value; a variable that is not set often leaves it empty");
  }
}

}  // namespace

extern constinit const Rule kNullValueRule{
    .id = "structure/null-value",
    .severity = Severity::kWarning,
    .judges = Judges::kAnyObject,
    .is_about_form = true,
    .is_general = true,
    .summary = "A label, selector entry, request or limit is null.",
    .explanation = "`kubectl apply` drops the entry, so the job runs outside its queue, or without its GPU.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    kueue.x-k8s.io/queue-name:
+    kueue.x-k8s.io/queue-name: cpu
)"},
    .check = check_null_value,
};

}  // namespace usher::validators
