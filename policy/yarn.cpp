#include "policy/yarn.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "base/json.h"
#include "base/keys.h"
#include "base/text.h"
#include "diagnostic/rule_ids.h"
#include "policy/load.h"
#include "policy/yarn/configuration.h"

namespace usher::policy {
namespace {

// In quotes, unless every YAML reader takes it for a string without.
std::string yaml_string(std::string_view text) {
  constexpr std::array<std::string_view, 9> kKeywords{"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  const std::string folded = lower(text);
  if (queue_path_error(text).empty() && folded.front() >= 'a' && folded.front() <= 'z' &&
      !contains(kKeywords, folded)) {
    return std::string(text);
  }
  std::string quoted;
  append_json_string(quoted, text);
  return quoted;
}

std::string yaml_list(const std::vector<std::string>& items) {
  std::vector<std::string> spelt;
  std::ranges::transform(items, std::back_inserter(spelt), yaml_string);
  return fmt::format("[{}]", fmt::join(spelt, ", "));
}

std::string yaml_submit(const AccessList* list) {
  if (list == nullptr) return "{users: [\"*\"]}";
  std::vector<std::string> parts;
  if (!list->users.entries().empty()) parts.push_back("users: " + yaml_list(list->users.entries()));
  if (!list->groups.entries().empty()) parts.push_back("groups: " + yaml_list(list->groups.entries()));
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::string yaml_mapping(const Mapping& rule) {
  const bool is_plain = rule.action == Mapping::Action::kPlace && rule.fallback == Mapping::Fallback::kReject &&
                        rule.creates && !rule.specified;
  if (is_plain && !rule.target.empty() && (rule.user.empty() || rule.group.empty())) {
    if (!rule.group.empty()) return yaml_string(fmt::format("g:{}:{}", rule.group, rule.target));
    return yaml_string(fmt::format("u:{}:{}", rule.user.empty() ? "%user" : rule.user, rule.target));
  }
  std::vector<std::string> entries;
  if (!rule.user.empty()) entries.push_back("user: " + yaml_string(rule.user));
  if (!rule.group.empty()) entries.push_back("group: " + yaml_string(rule.group));
  if (rule.specified) entries.push_back(fmt::format("specified: {}", *rule.specified));
  if (rule.target.empty()) {
    entries.emplace_back(rule.action == Mapping::Action::kReject ? "reject: true" : "unchecked: true");
  } else {
    entries.push_back((rule.action == Mapping::Action::kSetDefault ? "setDefault: " : "queue: ") +
                      yaml_string(rule.target));
  }
  if (!rule.creates) entries.emplace_back("create: false");
  if (rule.fallback != Mapping::Fallback::kReject)
    entries.emplace_back(rule.fallback == Mapping::Fallback::kSkip ? "fallback: skip" : "fallback: default");
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

// Writes only what a queue would not inherit anyway.
class TreeWriter {
 public:
  // `above` is what a child of `queue` inherits from the policy written so far.
  void write_children(const Queue& queue, const Queue& above, std::size_t indent) {
    for (const Queue* child : queue.children) {
      text += fmt::format("{:{}}- name: {}\n", "", indent, yaml_string(child->name));
      const auto entry = [&](std::string_view key, std::string_view value) {
        text += fmt::format("{:{}}  {}:{}{}\n", "", indent, key, value.empty() ? "" : " ", value);
      };
      if (child->stopped_by != nullptr && above.stopped_by == nullptr) entry("state", "stopped");
      if (child->auto_create) entry("autoCreate", "true");
      if (child->unchecked && !above.unchecked) entry("unchecked", "true");
      if (child->accessible_labels != above.accessible_labels) {
        entry("accessibleLabels", yaml_list(child->accessible_labels));
      }
      if (child->default_label != above.default_label) entry("defaultLabel", yaml_string(child->default_label));
      if (child->submit != above.submit) entry("submit", yaml_submit(child->submit.get()));
      has_labels = has_labels || child->accessible_labels != above.accessible_labels || !child->default_label.empty();
      has_acls = has_acls || child->submit != nullptr;
      if (child->children.empty()) continue;
      entry("children", "");
      write_children(*child, *child, indent + 4);
    }
  }

  std::string text;
  bool has_labels = false;
  bool has_acls = false;
};

void add_general_differences(yarn::Import& import, const TreeWriter& tree) {
  std::vector<std::string>& differences = import.differences;
  differences.emplace_back(
      "a path without \"root.\" in front, such as a.b, is unknown to YARN, and here it means root.a.b");
  for (const Queue* queue : import.tree.root().children) {
    if (import.tree.named(queue->name).size() == 1) continue;
    differences.push_back(
        fmt::format("the name \"{}\" is ambiguous in YARN, and here it means {}", queue->name, queue->path));
  }
  if (import.tree.root().unchecked) {
    differences.push_back(
        fmt::format("root may have children that are not listed, so {} is only a warning", rule_id::kUnknownQueue));
  }
  if (tree.has_acls) {
    differences.emplace_back(
        "YARN checks access lists only if they are switched on outside this file; here they always hold, for "
        "Kubernetes' names of users and groups");
  }
  if (tree.has_labels) {
    differences.push_back(
        fmt::format("node labels are taken as values of {}: put your nodes' own key in nodeLabels.partitionKeys",
                    keys::kPartition));
  }
  differences.emplace_back("capacities, limits and ordering are left out: usher does not schedule");
}

}  // namespace

ImportedPolicy import_yarn(std::string_view xml, std::string_view file) {
  yarn::Import import{.file = file, .properties = {xml, file}};
  yarn::read_queues(import);
  yarn::read_mappings(import);
  TreeWriter tree;
  tree.write_children(import.tree.root(), QueueTree().root(), 4);
  add_general_differences(import, tree);

  std::string text = "# Imported from YARN's Capacity Scheduler. It differs from YARN in these ways:\n";
  for (const std::string& difference : import.differences) text += fmt::format("# - {}\n", difference);
  text += "apiVersion: usher.internal/v1alpha1\nkind: Policy\n";
  if (import.tree.root().unchecked) text += fmt::format("rules:\n  {}: warning\n", rule_id::kUnknownQueue);
  if (tree.has_labels) text += fmt::format("nodeLabels:\n  partitionKeys: [{}]\n", keys::kPartition);
  text += "queues:\n  tree:\n" + tree.text;
  if (!import.tree.mappings.all().empty()) text += "  placement:\n";
  for (const Mapping& rule : import.tree.mappings.all()) text += fmt::format("    - {}\n", yaml_mapping(rule));
  if (import.tree.override_specified) text += "  overrideSpecified: true\n";

  // Too large, or not UTF-8: better to say so now than when the webhook starts.
  load(text, fmt::format("the policy made from {}", file), std::array{rule_id::kUnknownQueue});
  return {std::move(text), std::move(import.differences)};
}

}  // namespace usher::policy
