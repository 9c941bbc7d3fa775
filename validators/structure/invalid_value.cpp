#include "base/names.h"
#include "base/nearest_valid.h"
#include "validators/rule_kit.h"
#include "validators/structure/string_maps.h"
#include "validators/unused_templates.h"

namespace usher::validators {
namespace {

void check_invalid_value(const Subject& subject, Report& report) {
  for_each_string_map(subject, [&](const Value& map) {
    if (map.key() == "annotations") return;
    for (const Value& entry : map.members()) {
      const std::string_view cause = label_value_error(entry.string());
      if (cause.empty()) continue;
      report.error(
          entry,
          fmt::format("the value {} of the {} {} {}", quote(entry.text()), entry_noun(map), quote(entry.key()), cause),
          fmt::format("{}write a value such as\n{}", map.key() == "labels" ? "make it an annotation, or " : "",
                      entry_line(entry.key(), nearest_label_value(entry.text()))));
      report.write(entry, nearest_label_value(entry.text()));
    }
  });
  soften_in_unused_templates(subject.workload, report.findings());
}

}  // namespace

extern constinit const Rule kInvalidValueRule{
    .id = "structure/invalid-value",
    .judges = Judges::kAnyObject,
    .is_general = true,
    .summary = "A label or nodeSelector value breaks Kubernetes' rules.",
    .explanation =
        "A value has up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end. A JobSet "
        "with another is accepted, and then never gets its Jobs.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    example.com/branch: feature/longer-context
+    example.com/branch: feature-longer-context
)"},
    .check = check_invalid_value,
};

}  // namespace usher::validators
