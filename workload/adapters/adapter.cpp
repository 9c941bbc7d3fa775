#include "workload/adapters/adapter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "workload/path.h"

namespace usher {
namespace {

struct NamedAdapter {
  std::string_view name;
  const Adapter* adapter;
};

constexpr auto kAdapters = std::to_array<NamedAdapter>({
    {"job", &kJobAdapter},
    {"cronJob", &kCronJobAdapter},
    {"jobSpec", &kJobSpecAdapter},
    {"jobSet", &kJobSetAdapter},
    {"statefulSet", &kStatefulSetAdapter},
    {"daemonSet", &kDaemonSetAdapter},
    {"leaderWorkerSet", &kLeaderWorkerSetAdapter},
    {"kubeflow", &kKubeflowAdapter},
    {"trainJob", &kTrainJobAdapter},
    {"ray", &kRayAdapter},
    {"spark", &kSparkAdapter},
    {"volcanoJob", &kVolcanoJobAdapter},
    {"podGroup", &kPodGroupAdapter},
    {"servingRuntime", &kServingRuntimeAdapter},
    {"tekton", &kTektonAdapter},
});

}  // namespace

const Adapter* find_adapter(std::string_view name) {
  const auto* found = std::ranges::find(kAdapters, name, &NamedAdapter::name);
  return found == kAdapters.end() ? nullptr : found->adapter;
}

std::vector<std::string_view> adapter_names() {
  std::vector<std::string_view> names(kAdapters.size());
  std::ranges::transform(kAdapters, names.begin(), &NamedAdapter::name);
  return names;
}

PodSet& Description::add_implied(std::string_view name, const Value& role) const {
  return workload.pod_sets.emplace_back(PodSet{.name = name,
                                               .role = &role,
                                               .pod_template = &role,
                                               .count = 1,
                                               .least_admitted = 1,
                                               .is_whole_template = false,
                                               .is_implied = true,
                                               .patchable = false});
}

std::optional<Resize> resized(const Workload& workload, const PodSet& pods, std::int64_t most) {
  if (most < 1 || pods.site == nullptr) return std::nullopt;
  const Adapter* adapter = workload.owner_of(pods).kind->adapter;
  if (adapter != nullptr && adapter->resize != nullptr) return adapter->resize(workload, pods, most);
  const std::int64_t replicas = most / pods.pods_per_replica;
  const std::string& least_field = pods.site->min_count_field;
  const Count least =
      least_field.empty() ? 1 : first_at(*pods.role, least_field, {*workload.owner_of(pods).object}).integer();
  if (pods.site->count_field.empty() || !is_plain_path(pods.site->count_field) || replicas < 1 || replicas < least) {
    return std::nullopt;
  }
  FieldPath path = workload.path_of(*pods.role);
  for (const std::string_view key : split(pods.site->count_field, '.')) path = std::move(path).child(key);
  return Resize{replicas * pods.pods_per_replica, {{FieldEdit::Action::kSet, path, std::to_string(replicas)}}};
}

const Value& first_given(std::initializer_list<const Value*> fields) {
  const auto* found = std::ranges::find_if(
      fields, [](const Value* field) { return field->is_set() && !(field->is_string() && field->text().empty()); });
  return found == fields.end() ? Value::absent() : **found;
}

std::string last_index(const Value& count) {
  return std::to_string(std::max<std::int64_t>(count_in(count, 1).value_or(1), 1) - 1);
}

FieldEdit set_number(const Workload& workload, const Value& map, std::string_view key, std::int64_t number) {
  return {FieldEdit::Action::kSet, workload.path_of(map).child(key), std::to_string(number)};
}

void check_unique(const Value& list, std::string_view key, std::string_view noun, Report& report) {
  for (const Value* name : repeated_values({&list}, key)) {
    report.error(*name, fmt::format("two {}s are named {}", noun, quote(name->text())));
    report.write(*name, fmt::format("{}-{}", name->text(), name->parent()->index() + 1));
  }
}

}  // namespace usher
