#include "scheduling/gpu_shares.h"
#include "validators/device/shares.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_kai_share(const PodSet& pods, Report& report) {
  const Value& fraction = pods.metadata.annotations[kKaiFraction];
  const Value& memory = pods.metadata.annotations[kKaiMemory];
  const Value& devices = pods.metadata.annotations[kKaiDevices];
  const Value& share = fraction.exists() ? fraction : memory;
  if (fraction.is_string() && !parse_fraction(fraction.text())) {
    report.error(
        fraction,
        fmt::format("KAI refuses the gpu-fraction {}, which must be above 0 and below 1", quote(fraction.text())),
        "write a number such as \"0.5\", or ask for whole GPUs under limits as nvidia.com/gpu");
  }
  for (const Value* number : {&memory, &devices}) {
    if (!number->is_string() || parse_integer(number->text()) > 0) continue;
    report.error(*number, fmt::format("KAI refuses the {} {}, which must be a whole number{} above 0", number->key(),
                                      quote(number->text()), number == &memory ? " of MiB" : ""));
    const std::int64_t mebibytes = Quantity::parse(number->text()).value_or(Quantity()).holds(Quantity::units(1 << 20));
    if (number == &memory && mebibytes > 0) {
      report.write(*number, std::to_string(mebibytes));
    } else {
      report.remedy("write a whole number");
    }
  }
  if (fraction.exists() && memory.exists()) {
    report.error(memory, "KAI refuses a pod that has both gpu-fraction and gpu-memory").at_key = true;
    report.remove(memory);
    report.remove(fraction);
  } else if (devices.exists() && !share.exists() && !pods.unknown.metadata) {
    report
        .error(devices, "KAI refuses gpu-fraction-num-devices without a gpu-fraction or a gpu-memory",
               "add one of the two, or remove it")
        .is_about_omission = true;
  }
  const std::vector<const Value*> whole = fields_naming(pods, scheduling::kGpu);
  const auto is_some = [](const Value* field) {
    return !Quantity::parse(field->text()).value_or(Quantity()).is_zero();
  };
  if (!share.exists() || std::ranges::none_of(whole, is_some)) return;
  report
      .error(
          share,
          fmt::format("KAI refuses a pod that asks for a part of a GPU with {} and for whole ones with nvidia.com/gpu",
                      share.key()))
      .at_key = true;
  report.remove(share);
  report.remedy("for a part of a GPU, remove nvidia.com/gpu from the containers");
}

void check_hami_share(const Subject& subject, const PodSet& pods, Report& report) {
  for (const std::string_view percentage : {kHamiCores, kHamiPercentage}) {
    for (const Value* field : fields_naming(pods, percentage)) {
      if (Quantity::parse(field->text()) <= Quantity::units(100)) continue;
      // Older versions take it for 100.
      report.warning(*field, fmt::format("{} is a percentage of one GPU, and HAMi refuses more than 100", percentage));
      report.remedy("write 100, and ask for more GPUs with nvidia.com/gpu");
    }
  }
  const Value& node = pods.setting("nodeName");
  if (node.string().empty() || !subject.judges_nodes() || subject.demand(pods).devices.shares.empty() ||
      subject.door == Door::kStored || subject.workload.kind->is_pod())
    return;
  report.warning(node, "HAMi refuses a pod that has a nodeName, since only its scheduler can hand out a GPU");
  report
      .remedy(
          fmt::format("select the node instead, with nodeSelector: {{{}}}", entry_line(keys::kHostname, node.text())))
      .remove(node)
      .set(pods.node_selector.path(*subject.workload.object).child(keys::kHostname), node.text());
}

// MPS cuts a GPU into equal parts, and gives a container only one.
void check_mps_share(const Subject& subject, const PodSet& pods, const NodeIndex::Key& strategies, Report& report) {
  const PackedNodes* under_mps = find(strategies.values, "mps");
  if (under_mps == nullptr || !subject.judges_nodes()) return;
  const std::optional<NodeFit>& fit = subject.fitting().node_fit(subject.demand(pods));
  if (!fit || fit->usable.empty() || fit->usable.count_in(*under_mps) < fit->usable.count()) return;
  for (const std::string_view resource : {"nvidia.com/gpu", "nvidia.com/gpu.shared"}) {
    for (const Value* field : fields_naming(pods, resource)) {
      if (field->parent()->key() != "limits" || Quantity::parse(field->text()) <= Quantity::units(1)) continue;
      report.warning(*field, fmt::format("each node that the pod could use shares its GPUs with MPS, and refuses a "
                                         "container with more than one {}",
                                         resource));
      report.remedy("ask for one share, or select nodes whose GPUs are not shared");
    }
  }
}

void check_invalid_share(const Subject& subject, Report& report) {
  const NodeIndex* nodes = subject.cluster.nodes.get();
  const NodeIndex::Key* strategies = nodes == nullptr ? nullptr : find(nodes->keys, "nvidia.com/gpu.sharing-strategy");
  for (const PodSet& pods : subject.workload.pod_sets) {
    if (pods.metadata.annotations.node->size() > 0 && goes_to_kai(subject, pods)) check_kai_share(pods, report);
    if (goes_to_hami(subject, pods)) check_hami_share(subject, pods, report);
    if (strategies != nullptr) check_mps_share(subject, pods, *strategies, report);
  }
}

}  // namespace

extern constinit const Rule kInvalidShareRule{
    .id = "device/invalid-share",
    .stops_at = Stage::kPodCreation,
    .summary = "A pod asks for a part of a GPU in a way that KAI, HAMi or NVIDIA's plugin refuses.",
    .explanation =
        "KAI takes a `gpu-fraction` or a `gpu-memory`, but not both, and neither beside whole GPUs: that is an error. "
        "The rest are warnings: a percentage above 100 or a `nodeName` under HAMi, and more than one share under MPS.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: notebook
   annotations:
-    gpu-fraction: "50%"
+    gpu-fraction: "0.5"
 spec:
   schedulerName: kai-scheduler
)"},
    .check = check_invalid_share,
};

}  // namespace usher::validators
