#include "diagnostic/rule_ids.h"
#include "validators/rule_kit.h"

namespace usher::validators {

// The manifest reader makes its findings.
extern constinit const Rule kDuplicateKeyRule{
    .id = rule_id::kDuplicateKey,
    .needs = Needs::kFile,
    .is_about_form = true,
    .summary = "A key occurs twice in one map.",
    .explanation =
        "kubectl keeps the last and drops the first without a word. If both values are equal, nothing is "
        "lost and it is a warning.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   annotations:
     example.com/owner: vision
-  annotations:
     example.com/ticket: ML-12
)"},
};

}  // namespace usher::validators
