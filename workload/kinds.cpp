#include "workload/kinds.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/text.h"
#include "workload/read_kind.h"

namespace usher {
namespace {

std::vector<Kind> read_built_in_kinds() {
  constexpr std::string_view kText =
#include "workload/kinds.yaml.inc"
      ;
  const document::Setting file = document::read_settings(kText, "workload/kinds.yaml");
  std::vector<Kind> kinds;
  kinds.reserve(file["kinds"].items().size());
  for (const document::Setting& description : file["kinds"].items()) kinds.push_back(read_kind(description));
  return kinds;
}

template <class Test>
const Kind* first_kind_that(std::span<const Kind> custom_kinds, Test test) {
  for (const std::span<const Kind> kinds : {custom_kinds, built_in_kinds()}) {
    const auto found = std::ranges::find_if(kinds, test);
    if (found != kinds.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

Count count_in(const Value& field, Count when_absent) {
  if (!field.is_set()) return when_absent;
  const Count count = field.integer();
  return count && *count >= 0 && *count <= std::numeric_limits<std::int32_t>::max() ? count : std::nullopt;
}

std::span<const Kind> built_in_kinds() {
  static const std::vector<Kind> kinds = read_built_in_kinds();
  return kinds;
}

std::vector<const Kind*> all_kinds(std::span<const Kind> custom_kinds) {
  std::vector<const Kind*> kinds;
  for (const Kind& kind : built_in_kinds()) {
    const auto replaces_it = [&](const Kind& custom) { return custom.is(kind.group, kind.name); };
    if (std::ranges::none_of(custom_kinds, replaces_it)) kinds.push_back(&kind);
  }
  for (const Kind& kind : custom_kinds) kinds.push_back(&kind);
  return kinds;
}

const Kind* find_kind(std::string_view api_version, std::string_view kind, std::span<const Kind> custom_kinds) {
  const std::string_view group = group_of(api_version);
  return first_kind_that(custom_kinds, [&](const Kind& row) { return row.is(group, kind); });
}

const Kind* find_meant_kind(std::string_view api_version, std::string_view kind) {
  // No CRD can be in these groups, so usher knows all their workloads.
  constexpr auto kKubernetesGroups = std::to_array<std::string_view>({"", "core", "apps", "batch", "extensions"});
  const std::string group = lower(group_of(api_version));
  const std::string name = lower(kind);
  // Kubernetes has a PodGroup of its own here, two letters from the coscheduling plugin's.
  if (group == "scheduling.k8s.io" && !api_version.ends_with("/v1alpha1")) return nullptr;
  for (const Kind& row : built_in_kinds()) {
    // No other kind in the group of one of Kubernetes' own workloads is one letter away from it.
    const bool is_typo =
        row.is_built_into_kubernetes() && group == row.group && edit_distance(name, lower(row.name), 1) == 1;
    if (is_typo && !api_version.empty()) return &row;
    if (api_version.empty() || row.name.size() != name.size() || lower(row.name) != name) continue;
    const bool is_near = row.group.size() > 8 ? edit_distance(group, row.group, 2) <= 2 : group == row.group;
    if (is_near || contains(kKubernetesGroups, group)) return &row;
  }
  return nullptr;
}

bool is_judged_or_made_by_a_kind(std::string_view api_version, std::string_view kind,
                                 std::span<const Kind> custom_kinds) {
  const std::string_view group = group_of(api_version);
  const auto is_or_makes_it = [&](const Kind& row) {
    return row.group == group && (row.name == kind || contains(row.makes, kind));
  };
  return first_kind_that(custom_kinds, is_or_makes_it) != nullptr;
}

bool is_controller_of_a_kind(std::string_view user_name, std::span<const Kind> custom_kinds) {
  const auto matches = [&](const std::string& pattern) { return glob_matches(pattern, user_name); };
  const auto is_run_by_it = [&](const Kind& row) { return std::ranges::any_of(row.controllers, matches); };
  return first_kind_that(custom_kinds, is_run_by_it) != nullptr;
}

}  // namespace usher
