#include "validators/rule_kit.h"
#include "workload/pod_builder.h"

namespace usher::validators {
namespace {

void check_too_large(const Subject& subject, Report& report) {
  if (const auto& builder = subject.workload.builder; builder != nullptr && builder->is_cut_short()) {
    report.warning((*subject.workload.object)["spec"],
                   fmt::format("usher checks {} pods of one object at most, with {} values in all, so the rest of this "
                               "one is not checked",
                               PodBuilder::kMostPods, PodBuilder::kMostValues),
                   "move some of its steps into objects of their own");
  }
  for (const Metadata* metadata : subject.all_metadata()) {
    const Value& annotations = *metadata->annotations.node;
    const std::size_t bytes = bytes_in(annotations);
    if (bytes <= kMostAnnotationBytes) continue;
    const Value::Range entries = annotations.members();
    const Value& largest =
        *std::ranges::max_element(entries, {}, [](const Value& entry) { return entry.text().size(); });
    report
        .error(largest,
               fmt::format("the annotations take {} bytes, and Kubernetes allows {}", bytes, kMostAnnotationBytes),
               largest.key() == keys::kLastApplied
                   ? "use kubectl apply --server-side, which keeps no copy of the manifest in an annotation"
                   : fmt::format("move the largest, {} ({} bytes), into a ConfigMap", quote(largest.key()),
                                 largest.text().size()))
        .offender.clear();
  }
}

}  // namespace

extern constinit const Rule kTooLargeRule{
    .id = "structure/too-large",
    .judges = Judges::kAnyObject,
    .summary = "One object's or template's annotations pass 256 KiB.",
    .explanation =
        "Keys and values count together. In a nested template the API server notices only when the "
        "controller creates the child. A workflow with more pods than usher checks gets a warning. Below, `(300 KiB of "
        "text)` stands for that much.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   annotations:
-    example.com/settings: (300 KiB of text)
+    example.com/settings-from: configmap/train-settings
)"},
    .check = check_too_large,
};

}  // namespace usher::validators
