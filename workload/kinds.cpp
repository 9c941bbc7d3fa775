#include "workload/kinds.h"

#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <mutex>

#include "base/text.h"
#include "document/tape.h"
#include "workload/read_kind.h"

namespace usher {
namespace {

// One document of kinds.yaml. Reading them all takes several times as long as checking a file does.
class KindsDocument {
 public:
  explicit KindsDocument(std::string_view text) : text_(text) {
    constexpr std::string_view kKey = " group: ";
    for (std::size_t at = 0; (at = text.find(kKey, at)) != std::string_view::npos;) {
      at += kKey.size();
      const std::string_view group = text.substr(at, text.find_first_of(",}\n", at) - at);
      groups_.push_back(group == "core" ? "" : group);
    }
  }

  bool has_group(std::string_view group) const { return contains(groups_, group); }

  std::span<const Kind> kinds() {
    std::call_once(is_read_, [&] {
      const document::Setting settings = document::read_settings(text_, "workload/kinds.yaml");
      kinds_.reserve(settings["kinds"].items().size());
      for (const document::Setting& description : settings["kinds"].items()) kinds_.push_back(read_kind(description));
    });
    return kinds_;
  }

 private:
  std::string_view text_;
  std::vector<std::string_view> groups_;
  std::once_flag is_read_;
  std::vector<Kind> kinds_;
};

std::deque<KindsDocument>& kinds_documents() {
  constexpr std::string_view kText =
#include "workload/kinds.yaml.inc"
      ;
  static std::deque<KindsDocument> documents = [&] {
    std::deque<KindsDocument> all;
    for (const document::Piece& piece : document::split_documents(kText.substr(kText.find("\n---") + 1)))
      all.emplace_back(piece.text);
    return all;
  }();
  return documents;
}

// A policy's kinds come first.
template <class Test>
const Kind* first_kind_of(std::string_view group, std::span<const Kind> custom_kinds, Test test) {
  const auto first_in = [&](std::span<const Kind> kinds) {
    const auto found = std::ranges::find_if(kinds, [&](const Kind& kind) { return test(kind) && kind.group == group; });
    return found == kinds.end() ? nullptr : &*found;
  };
  const Kind* found = first_in(custom_kinds);
  for (KindsDocument& document : kinds_documents()) {
    if (found != nullptr) break;
    if (document.has_group(group)) found = first_in(document.kinds());
  }
  return found;
}

}  // namespace

Count count_in(const Value& field, Count when_absent) {
  if (!field.is_set()) return when_absent;
  const Count count = field.integer();
  return count && *count >= 0 && *count <= std::numeric_limits<std::int32_t>::max() ? count : std::nullopt;
}

std::span<const std::reference_wrapper<const Kind>> built_in_kinds() {
  static const auto kinds = [] {
    std::vector<std::reference_wrapper<const Kind>> all;
    for (KindsDocument& document : kinds_documents()) std::ranges::copy(document.kinds(), std::back_inserter(all));
    return all;
  }();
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
  return first_kind_of(group_of(api_version), custom_kinds, [&](const Kind& row) { return row.name == kind; });
}

const Kind* find_meant_kind(std::string_view api_version, std::string_view kind) {
  // No CRD can be in these groups, so usher knows all their workloads.
  constexpr auto kKubernetesGroups = std::to_array<std::string_view>({"", "core", "apps", "batch", "extensions"});
  const std::string group = lower(group_of(api_version));
  const std::string name = lower(kind);
  // Kubernetes has a PodGroup of its own here, two letters from the coscheduling plugin's.
  if (group == "scheduling.k8s.io" && !api_version.ends_with("/v1alpha1")) return nullptr;
  for (const Kind& row : built_in_kinds()) {
    // An operator may gain a kind that is one letter away from another, but not its plural, nor one with punctuation.
    const bool is_typo = group == row.group && edit_distance(name, lower(row.name), 1) == 1 &&
                         (row.is_built_into_kubernetes() || name == lower(row.name) + 's' ||
                          !std::ranges::all_of(name, is_letter_or_digit));
    if (is_typo && !api_version.empty()) return &row;
    if (api_version.empty() || row.name.size() != name.size() || lower(row.name) != name) continue;
    const bool is_near = row.group.size() > 8 ? edit_distance(group, row.group, 2) <= 2 : group == row.group;
    if (is_near || contains(kKubernetesGroups, group)) return &row;
  }
  return nullptr;
}

bool is_judged_or_made_by_a_kind(std::string_view api_version, std::string_view kind,
                                 std::span<const Kind> custom_kinds) {
  const auto is_or_makes_it = [&](const Kind& row) { return row.name == kind || contains(row.makes, kind); };
  return first_kind_of(group_of(api_version), custom_kinds, is_or_makes_it) != nullptr;
}

bool is_controller_of_a_kind(std::string_view user_name, std::span<const Kind> custom_kinds) {
  const auto matches = [&](const std::string& pattern) { return glob_matches(pattern, user_name); };
  const auto is_run_by_it = [&](const Kind& row) { return std::ranges::any_of(row.controllers, matches); };
  return std::ranges::any_of(custom_kinds, is_run_by_it) || std::ranges::any_of(built_in_kinds(), is_run_by_it);
}

}  // namespace usher
