#include "diagnostic/rule_ids.h"
#include "validators/rule_kit.h"

namespace usher::validators {

// The manifest reader makes its findings.
extern constinit const Rule kSyntaxRule{
    .id = rule_id::kSyntax,
    .needs = Needs::kFile,
    .summary = "The text is not YAML to kubectl.",
    .explanation =
        "usher names the cause rather than the place where the parser stopped: an entry fused to its parent's "
        "line, a lost parent line, a misaligned sibling, a tab, an unquoted `: `, an unrendered `{{ }}`, an "
        "open quote, or a colon without its space. Such a file never reaches a webhook.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
-  annotations: example.com/owner: vision
+  annotations:
+    example.com/owner: vision
)"},
};

}  // namespace usher::validators
