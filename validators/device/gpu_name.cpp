#include "scheduling/gpu_shares.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

constexpr std::string_view kMigPrefix = "nvidia.com/mig-";
constexpr std::string_view kSharedSuffix = ".shared";

std::string_view unshared(std::string_view resource) {
  return resource.substr(0, resource.size() - (resource.ends_with(kSharedSuffix) ? kSharedSuffix.size() : 0));
}

// The slices and gigabytes of a name such as nvidia.com/mig-1g.10gb. Zeros for any other.
std::pair<std::int64_t, std::int64_t> mig_size(std::string_view resource) {
  if (!resource.starts_with(kMigPrefix)) return {};
  const std::vector<std::string_view> parts = split(resource.substr(kMigPrefix.size()), '.');
  const auto number = [](std::string_view part) { return parse_integer(part.substr(0, part.find('g'))).value_or(0); };
  return {number(parts[0]), parts.size() > 1 ? number(parts[1]) : 0};
}

// With the strategy `single`, MIG instances are plain GPUs, and the product's label has the profile.
std::string_view product_with_profile(const NodeIndex& index, std::string_view resource) {
  const NodeIndex::Key* products = find(index.keys, "nvidia.com/gpu.product");
  if (products == nullptr || !resource.starts_with(kMigPrefix)) return {};
  const std::string profile = fmt::format("-MIG-{}", unshared(resource).substr(kMigPrefix.size()));
  const auto found =
      std::ranges::find_if(products->values, [&](const auto& value) { return value.first.ends_with(profile); });
  return found == products->values.end() ? std::string_view() : found->first;
}

void report_gpu_name(const Subject& subject, const PodSet& pods, std::string_view resource, Report& report) {
  const NodeIndex& index = *subject.cluster.nodes;
  const std::vector<const Value*> fields = fields_naming(pods, resource);
  std::vector<std::string_view> offered;
  for (const auto& [name, offer] : index.offers) {
    if (unshared(name) == scheduling::kGpu || name.starts_with(kMigPrefix)) offered.emplace_back(name);
  }
  if (offered.empty() || fields.empty()) return;
  std::ranges::sort(offered, {}, [](std::string_view name) { return std::pair(mig_size(name), name); });
  Finding& finding = report.warning(*fields.front(),
                                    fmt::format("{} requests {}, and this cluster's nodes offer their GPUs as {}",
                                                name_pods(subject.workload, pods), quote(resource), list_of(offered)));
  finding.cause = resource;
  finding.at_key = true;
  const auto is_same_gpu = [&](std::string_view name) { return unshared(name) == unshared(resource); };
  const auto is_as_large = [&, asked = mig_size(resource)](std::string_view name) {
    return asked.first > 0 && mig_size(name).first >= asked.first && mig_size(name).second >= asked.second;
  };
  if (const auto same = std::ranges::find_if(offered, is_same_gpu); same != offered.end()) {
    const std::string text =
        fmt::format("write {}{}", printable(*same),
                    same->ends_with(kSharedSuffix) ? ", which is a GPU that other pods use too" : "");
    RemedyBuilder renaming = report.remedy(text);
    for (const Value* field : fields) renaming.rename(*field, *same);
  } else if (const std::string_view product = product_with_profile(index, resource); !product.empty()) {
    report.remedy(
        fmt::format("write nvidia.com/gpu, with nodeSelector: {{{}}}", entry_line("nvidia.com/gpu.product", product)));
  } else if (const auto larger = std::ranges::find_if(offered, is_as_large); larger != offered.end()) {
    report.remedy(fmt::format("write {}, the smallest profile here that is as large", printable(*larger)));
  }
  report.remedy(fmt::format("ask an administrator for nodes with {}", printable(resource))).needs_administrator();
}

void check_gpu_name(const Subject& subject, Report& report) {
  if (!subject.judges_nodes()) return;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const std::optional<NodeFit>& fit = subject.fitting().node_fit(subject.demand(pods));
    if (!fit || fit->has_node()) continue;
    for (const auto& [resource, amount] : subject.demand(pods).requests) {
      const bool is_gpu = unshared(resource) == scheduling::kGpu || resource.starts_with(kMigPrefix);
      if (is_gpu && !amount.is_zero() && !subject.cluster.nodes->offers.contains(resource))
        report_gpu_name(subject, pods, resource, report);
    }
  }
}

}  // namespace

extern constinit const Rule kGpuNameRule{
    .id = "device/gpu-name",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .stops_at = Stage::kNode,
    .summary = "The cluster offers its GPUs or MIG profiles under other names.",
    .explanation =
        "NVIDIA's plugin may publish a time-sliced GPU as `nvidia.com/gpu.shared`, and a MIG instance as "
        "`nvidia.com/mig-1g.10gb` or as a plain GPU. The profiles differ from one card to the next.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: notebook}
 spec:
   containers:
-    - resources: {limits: {nvidia.com/mig-1g.5gb: 1}}
+    - resources: {limits: {nvidia.com/mig-1g.10gb: 1}}
)",
                .cluster = R"(
apiVersion: v1
kind: Node
metadata: {name: a}
status:
  allocatable: {cpu: 8, nvidia.com/mig-1g.10gb: 7}
)"},
    .check = check_gpu_name,
};

}  // namespace usher::validators
