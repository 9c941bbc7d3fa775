#include "policy/load_rule_settings.h"

#include <fmt/core.h>

#include <array>

#include "cel/library/time.h"
#include "policy/load_house_rules.h"

namespace usher::policy {
namespace {

Severity severity_of(const Setting& setting) {
  // Helm reads an unquoted `off` as a boolean, and writes it back so.
  if (setting.plain && setting.scalar == "false") return Severity::kOff;
  if (!setting.given()) {
    setting.key_at.fail(fmt::format("{} needs one of: error, warning, off", quote(setting.key)));
  }
  constexpr std::array kSeverities{Severity::kError, Severity::kWarning, Severity::kOff};
  return kSeverities.at(setting.choice({"error", "warning", "off"}));
}

// The names by which a policy may refer to rules.
struct RuleNames {
  std::vector<std::string_view> known;
  std::span<const std::string_view> fixed;  // of `known`, those that may not be named here

  std::string checked(const std::string& name, const Position& at) const {
    if (contains(fixed, name)) {
      at.fail(fmt::format("{} holds for all workloads alike, since it guards access or is about a file's text",
                          quote(name)));
    }
    if (contains(known, name)) return name;
    at.fail(fmt::format("no rule or family is named {}{}", quote(name),
                        nearest_names(name, known).empty() ? "; `usher rules` lists them" : suggestion(name, known)));
  }

  ByName<Severity> severities_in(const Setting& map) const {
    ByName<Severity> severities;
    for (const Setting& entry : map.entries()) {
      const std::string& name = checked(entry.key, entry.key_at);
      severities.emplace(name, severity_of(entry));
    }
    return severities;
  }
};

NamespaceRules read_namespace_rules(const Setting& item, const RuleNames& names) {
  item.allow_only({"namespaces", "namespaceSelector", "rules"});
  if (!item["namespaces"].given() && !item["namespaceSelector"].given())
    item.fail("an item of \"namespaceRules\" needs \"namespaces\" or \"namespaceSelector\"");
  return {read_namespace_scope(item), names.severities_in(item.required("rules"))};
}

Waiver read_waiver(const Setting& item, const RuleNames& names) {
  item.allow_only({"rule", "namespaces", "workloads", "reason", "until"});
  // Anyone can choose a workload's name, so a waiver always says in which namespaces it holds.
  item.required("namespaces");
  const Setting& rule = item.required("rule");
  Waiver waiver{names.checked(rule.text(), rule.at), read_namespace_scope(item).names, texts_of(item["workloads"]),
                std::string(trim(item.required("reason").spelling())), item.required("until").spelling()};
  if (item["workloads"].given() && waiver.workloads.empty())
    item["workloads"].fail("\"workloads\" is empty; for all of them, leave it out");
  if (waiver.reason.empty()) item["reason"].fail("a waiver needs a reason");
  // Some tools write a bare date back as its midnight.
  constexpr std::string_view kMidnight = "T00:00:00Z";
  if (waiver.until.ends_with(kMidnight)) waiver.until.resize(waiver.until.size() - kMidnight.size());
  if (!cel::parse_timestamp(waiver.until + std::string(kMidnight)).is_value()) {
    item["until"].fail(fmt::format("\"until\" takes a date such as 2027-03-31, not {}", quote(waiver.until)));
  }
  return waiver;
}

}  // namespace

void load_rule_settings(const Setting& file, std::string_view text, std::span<const std::string_view> rule_ids,
                        std::span<const std::string_view> fixed_ids, Policy& policy) {
  RuleNames names{views_of(rule_ids)};
  for (const std::string_view id : rule_ids) names.known.push_back(id.substr(0, id.find('/')));
  if (!file["houseRules"].items().empty()) {
    policy.house_rules = std::make_shared<std::vector<HouseRule>>(read_house_rules(file["houseRules"], text, rule_ids));
    for (const HouseRule& rule : *policy.house_rules) names.known.emplace_back(rule.id);
  }
  policy.severities = names.severities_in(file["rules"]);
  for (const Setting& item : file["waivable"].items()) policy.waivable.push_back(names.checked(item.text(), item.at));
  names.fixed = fixed_ids;
  for (const Setting& item : file["namespaceRules"].items())
    policy.namespace_rules.push_back(read_namespace_rules(item, names));
  for (const Setting& item : file["waivers"].items()) policy.waivers.push_back(read_waiver(item, names));
}

}  // namespace usher::policy
