#include "base/names.h"
#include "base/nearest_valid.h"
#include "validators/rule_kit.h"
#include "validators/structure/string_maps.h"
#include "validators/unused_templates.h"

namespace usher::validators {
namespace {

void check_invalid_key(const Subject& subject, Report& report) {
  for_each_string_map(subject, [&](const Value& map) {
    const auto fault_in = map.key() == "annotations" ? annotation_key_error : label_key_error;
    for (const Value& entry : map.members()) {
      const std::string_view cause = fault_in(entry.key());
      if (cause.empty()) continue;
      Finding& finding =
          report.error(entry, fmt::format("the {} key {} {}", entry_noun(map), quote(entry.key()), cause),
                       "write a key such as: " + nearest_label_key(entry.key()));
      finding.at_key = true;
      finding.offender.clear();
      report.remedy("write the key " + nearest_label_key(entry.key())).rename(entry, nearest_label_key(entry.key()));
    }
  });
  soften_in_unused_templates(subject.workload, report.findings());
}

}  // namespace

extern constinit const Rule kInvalidKeyRule{
    .id = "structure/invalid-key",
    .judges = Judges::kAnyObject,
    .summary = "A label, annotation or nodeSelector key breaks Kubernetes' rules.",
    .explanation =
        "A key is a name of up to 63 characters, with an optional domain and slash before it. In the template "
        "of a custom resource the API server does not look, so only the controller fails, later.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   annotations:
-    example.com/cost/centre: hardware
+    example.com/cost-centre: hardware
)"},
    .check = check_invalid_key,
};

}  // namespace usher::validators
