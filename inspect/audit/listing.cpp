#include <fmt/format.h>

#include "inspect/audit/formats.h"
#include "inspect/audit/lines.h"
#include "inspect/live/json.h"
#include "validators/rule_set.h"

namespace usher::inspect::audit {
namespace {

// Lines under headings. `Key` orders the headings.
template <class Key>
using Groups = std::map<Key, std::vector<std::string>>;

struct RuleGroup {
  std::vector<std::string> lines;
  std::int64_t objects = 0;
  const Judged* last = nullptr;
};

// By whether it is a warning and its rule, so that errors come first, and then by namespace.
using RuleGroups = std::map<std::pair<bool, std::string_view>, std::map<std::string_view, RuleGroup>>;

RuleGroups group_by_rule(const Audit& audit) {
  RuleGroups groups;
  for (const Judged& object : audit.objects) {
    for (const Finding& finding : object.decision.findings) {
      RuleGroup& group = groups[{finding.severity != Severity::kError, finding.rule}][object.decision.namespace_name];
      group.lines.push_back(
          fmt::format("{} {}: {}", object.kind->name, printable(object.decision.name), finding.message));
      group.objects += std::exchange(group.last, &object) == &object ? 0 : 1;
    }
  }
  return groups;
}

std::string stuck_text(const Audit& audit) {
  std::vector<const Judged*> oldest_first;
  for (const Judged& object : audit.objects) {
    if (object.situation) oldest_first.push_back(&object);
  }
  std::ranges::stable_sort(oldest_first, {}, [](const Judged* object) { return object->situation->main().since; });
  Groups<std::pair<stuck::State, std::string_view>> groups;
  for (const Judged* object : oldest_first) {
    const stuck::Situation& situation = *object->situation;
    std::string line = fmt::format("{}, for {}", object->title(), stuck::age_text(situation.main().age(audit.now)));
    if (!situation.held.empty()) line += ", holds " + stuck::amounts_text(situation.held);
    if (!situation.awaited.empty()) line += ", waits for " + stuck::amounts_text(situation.awaited);
    groups[{situation.main().state, situation.main().finding.rule}].push_back(
        line + ": " + shorten(printable(situation.main().finding.message), 200));
  }
  std::string text;
  for (const auto& [heading, lines] : groups) {
    text +=
        fmt::format("{}: {} ({})\n", name_of(heading.first), heading.second, count_of(std::ssize(lines), "workload"));
    add_lines(text, "  ", lines);
    text += '\n';
  }
  return text;
}

std::string findings_text(const Audit& audit) {
  std::string text;
  for (const auto& [heading, by_namespace] : group_by_rule(audit)) {
    text += fmt::format("{}: {}\n", heading.first ? "warning" : "error", heading.second);
    for (const auto& [name, group] : by_namespace) {
      const std::string count = count_of(group.objects, group.last->member == nullptr ? "object" : "workload");
      text += fmt::format("  {}: {}\n", name.empty() ? "cluster" : "namespace " + printable(name), count);
      add_lines(text, "    ", group.lines);
    }
    text += '\n';
  }
  return text;
}

// Whether the webhook heeds an annotation that names this rule or family.
bool is_heeded(std::string_view waiver, const Policy& policy) {
  const validators::RuleSet rules(policy);
  return std::ranges::any_of(rules.all(), [&](const validators::Rule* rule) {
    const auto allows = [&](const std::string& pattern) { return validators::names_rule(pattern, rule->id); };
    return validators::names_rule(waiver, rule->id) && !rule->guards_access &&
           std::ranges::any_of(policy.waivable, allows);
  });
}

std::string patches_and_waivers_text(const Audit& audit) {
  Groups<std::string> groups;
  for (const Judged& object : audit.objects) {
    if (!object.patch.empty()) {
      groups["would be patched if created now"].push_back(
          fmt::format("{}: {}", object.title(),
                      object.notices.empty() ? "its queue would be recorded" : printable(object.notices.front())));
    }
    for (const std::string& waiver : object.waivers) {
      groups[fmt::format("waiver {}{}", printable(waiver),
                         is_heeded(waiver, audit.policy.policy) ? "" : " (which the policy does not allow)")]
          .push_back(object.title());
    }
  }
  std::string text;
  for (const auto& [heading, lines] : groups) {
    text += fmt::format("{}: {}\n", heading, count_of(std::ssize(lines), "workload"));
    add_lines(text, "  ", lines);
    text += '\n';
  }
  return text;
}

std::string stale_waivers_text(const Audit& audit) {
  Groups<std::string_view> groups;
  for (const StaleWaiver& stale : audit.stale_waivers)
    groups[stale.has_ended ? "waivers that have ended" : "waivers that match nothing"].push_back(stale.text());
  std::string text;
  for (const auto& [heading, lines] : groups)
    text += fmt::format("{}: {}\n  {}\n\n", heading, lines.size(), fmt::join(lines, "\n  "));
  return text;
}

}  // namespace

std::string audit_text(const Audit& audit) {
  std::string text = stuck_text(audit) + findings_text(audit) + patches_and_waivers_text(audit);
  const bool has_listing = !text.empty();
  text += stale_waivers_text(audit);
  const auto is_stuck = [](const Judged& object) { return object.situation && object.situation->needs_action(); };
  text += fmt::format("{} in {}: {} would be refused, {} warned, {} stuck\n",
                      count_of(static_cast<std::int64_t>(audit.workloads), "workload"), scope_text(audit),
                      audit.count(Verdict::kDeny), audit.count(Verdict::kWarn),
                      std::ranges::count_if(audit.objects, is_stuck));
  text += unread_text(audit);
  return has_listing ? text + "`usher why KIND/NAME -n NAMESPACE` says what to do\n" : text;
}

Json audit_json(const Audit& audit) {
  Json json{
      {"judged", audit.workloads}, {"denied", audit.count(Verdict::kDeny)}, {"warned", audit.count(Verdict::kWarn)}};
  for (const char* list : {"rules", "objects", "stuck", "patched", "waivers", "staleWaivers"})
    json[list] = Json::array();
  for (const auto& [heading, by_namespace] : group_by_rule(audit)) {
    for (const auto& [name, group] : by_namespace) {
      json["rules"].push_back({{"rule", heading.second},
                               {"severity", heading.first ? "warning" : "error"},
                               {"namespace", name},
                               {"objects", group.objects}});
    }
  }
  for (const Judged& object : audit.objects) {
    const auto add = [&](const char* list, const Json& facts) {
      json[list].push_back({{"group", object.kind->group},
                            {"kind", object.kind->name},
                            {"namespace", object.decision.namespace_name},
                            {"name", object.decision.name}});
      json[list].back().update(facts);
    };
    if (!object.decision.findings.empty()) json["objects"].push_back(live::json_of(object.decision, *object.kind));
    if (object.situation) add("stuck", json_of(*object.situation, audit.now));
    if (!object.patch.empty()) add("patched", {{"patch", Json::parse(to_json(object.patch))}});
    for (const std::string& waiver : object.waivers)
      add("waivers", {{"waiver", waiver}, {"allowed", is_heeded(waiver, audit.policy.policy)}});
  }
  for (const auto& [waiver, has_ended] : audit.stale_waivers) {
    json["staleWaivers"].push_back({{"rule", waiver->rule},
                                    {"namespaces", waiver->namespaces},
                                    {"workloads", waiver->workloads},
                                    {"reason", waiver->reason},
                                    {"until", waiver->until},
                                    {"ended", has_ended}});
  }
  return json;
}

}  // namespace usher::inspect::audit
