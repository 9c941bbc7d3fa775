#include <fmt/format.h>

#include <cmath>

#include "inspect/audit/lines.h"
#include "inspect/audit/readiness.h"

namespace usher::inspect::audit {
namespace {

using Trust = Standing::Trust;

double hours_of(stuck::Seconds time) { return std::round(static_cast<double>(time) / 360) / 10; }

std::string title_of(const Entry& entry) {
  return printable(fmt::format("{} {}/{}", entry.kind, entry.namespace_name, entry.name));
}

std::string scores_table(const Readiness& readiness) {
  if (readiness.scores.empty()) return {};
  std::size_t rule_width = std::string_view("RULE").size();
  std::size_t namespace_width = std::string_view("NAMESPACE").size();
  for (const auto& [key, score] : readiness.scores) {
    rule_width = std::max(rule_width, key.rule.size());
    namespace_width = std::max(namespace_width, key.namespace_name.size());
  }
  const auto row = [&](std::string_view rule, std::string_view namespace_name, const auto&... cells) {
    return fmt::format("{:{}}  {:{}}  ", printable(rule), rule_width, printable(namespace_name), namespace_width) +
           fmt::format("{:8}  {:>13}  {:>10}  {:>10}  {:>9}  {:>4}  {:>7}\n", cells...);
  };
  std::string text =
      row("RULE", "NAMESPACE", "SEVERITY", "NEVER STARTED", "HOURS LOST", "RAN ANYWAY", "UNDECIDED", "GONE", "REFUSED");
  for (const auto& [key, score] : readiness.scores) {
    text += row(key.rule, key.namespace_name, key.is_warning ? "warning" : "error",
                score.with(Outcome::kNeverStarted).size(), fmt::format("{:.1f}", hours_of(score.lost())),
                score.with(Outcome::kRan).size(), score.with(Outcome::kUndecided).size(),
                score.with(Outcome::kGone).size(), score.with(Outcome::kRefused).size());
  }
  return text + '\n';
}

std::string never_started_line(const Entry& entry) {
  return fmt::format("{} ({} lost) is {}", title_of(entry), stuck::age_text(entry.lost),
                     shorten(printable(entry.what_happened), 200));
}

std::string ran_anyway_line(const Entry& entry) {
  return fmt::format("{} is {}; usher says: {}", title_of(entry), shorten(printable(entry.what_happened), 80),
                     entry.message.empty() ? "nothing now, but the webhook's log has the finding" : entry.message);
}

// The workloads with one outcome, by rule. Each that an error would have refused in vain is named.
std::string entries_text(const Readiness& readiness, Outcome outcome, std::string_view heading) {
  std::map<std::pair<bool, std::string_view>, std::vector<std::string>> by_rule;
  for (const auto& [key, score] : readiness.scores) {
    for (const Entry& entry : score.with(outcome)) {
      by_rule[{key.is_warning, key.rule}].push_back(outcome == Outcome::kRan ? ran_anyway_line(entry)
                                                                             : never_started_line(entry));
    }
  }
  if (by_rule.empty()) return {};
  std::string text = fmt::format("{}\n", heading);
  for (const auto& [rule, lines] : by_rule) {
    text += fmt::format("  {}: {}\n", rule.first ? "warning" : "error", printable(rule.second));
    if (outcome == Outcome::kRan && !rule.first) {
      add_lines(text, "    ", lines, lines.size());
    } else {
      add_lines(text, "    ", lines);
    }
  }
  return text + '\n';
}

std::string unflagged_text(const Readiness& readiness) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<std::string>> groups;
  for (const Entry& entry : readiness.unflagged) {
    groups[{entry.cause, entry.namespace_name}].push_back(
        fmt::format("{} is {}", title_of(entry), shorten(printable(entry.what_happened), 200)));
  }
  if (groups.empty()) return {};
  std::string text = "stuck with no finding\n";
  for (const auto& [group, lines] : groups) {
    text += fmt::format("  {}, in namespace {}\n", group.first, printable(group.second));
    add_lines(text, "    ", lines);
  }
  return text + '\n';
}

std::string totals_text(const Readiness& readiness, const Audit& audit) {
  std::string text =
      fmt::format("{} in {}\nwith an error: {} never started ({:.1f} hours lost), {} ran anyway",
                  count_of(static_cast<std::int64_t>(audit.workloads), "workload"), scope_text(audit),
                  readiness.count(Outcome::kNeverStarted), hours_of(readiness.lost), readiness.count(Outcome::kRan));
  for (const auto& [outcome, word] : {std::pair(Outcome::kUndecided, "undecided"), std::pair(Outcome::kGone, "gone"),
                                      std::pair(Outcome::kRefused, "refused")}) {
    if (readiness.count(outcome) > 0) text += fmt::format(", {} {}", readiness.count(outcome), word);
  }
  return text + fmt::format("\nstuck with no finding: {}\n{}", readiness.unflagged.size(), unread_text(audit));
}

bool has_earned(const Standing& standing) { return !standing.is_warning && standing.trust == Trust::kEarned; }

Json entries_json(std::span<const Entry> entries) {
  Json list = Json::array();
  for (const Entry& entry : entries) {
    list.push_back({{"kind", entry.kind},
                    {"namespace", entry.namespace_name},
                    {"name", entry.name},
                    {"cause", text_or_null(entry.cause)},
                    {"summary", entry.what_happened},
                    {"secondsLost", entry.lost},
                    {"message", text_or_null(entry.message)},
                    {"logged", entry.is_in_log}});
  }
  return list;
}

}  // namespace

std::string policy_lines(const Readiness& readiness, const Audit& audit) {
  if (!audit.inventory.knows_pods() || std::ranges::none_of(readiness.standings, has_earned)) return {};
  std::string comments;
  std::string rules;
  for (const Standing& standing : readiness.standings) {
    const std::string id = printable(standing.rule);
    const std::int64_t never = standing.count(Outcome::kNeverStarted);
    const std::int64_t ran = standing.count(Outcome::kRan);
    if (standing.is_warning) continue;
    if (has_earned(standing)) {
      comments += fmt::format("# {} has earned it: {} never started, and none ran\n", id, never);
    } else if (standing.trust == Trust::kOwnPolicy) {
      if (ran > 0) comments += fmt::format("# {} is your own policy: it would refuse {} that ran\n", id, ran);
    } else if (standing.trust == Trust::kRefuted) {
      rules += fmt::format("  {}: warning  # {} ran anyway\n", id, ran);
    } else if (standing.trust == Trust::kUnconfirmed) {
      rules += fmt::format("  {}: warning  # too little is known of what it flagged\n", id);
    }
  }
  const std::string mode =
      audit.namespace_name.empty()
          ? "mode: enforce\n"
          : fmt::format("namespaceModes:\n  - {{namespace: {}, mode: enforce}}\n", quote(audit.namespace_name));
  return comments + mode + (rules.empty() ? "" : "rules:\n" + rules);
}

std::string readiness_text(const Readiness& readiness, const Audit& audit) {
  const std::string text = scores_table(readiness) +
                           entries_text(readiness, Outcome::kNeverStarted, "flagged, and never started") +
                           entries_text(readiness, Outcome::kRan, "flagged, and ran anyway") +
                           unflagged_text(readiness) + totals_text(readiness, audit) + '\n';
  if (!audit.inventory.knows_pods()) return text + "Without the pods, usher cannot tell what to enforce.\n";
  const std::string lines = policy_lines(readiness, audit);
  if (lines.empty()) {
    return text +
           "No rule has earned enforcement yet. One does when a workload with its error never starts, and none runs.\n";
  }
  return text + "To enforce what has earned it, merge these lines into the policy:\n\n" + lines;
}

Json readiness_json(const Readiness& readiness, const Audit& audit) {
  constexpr std::array<const char*, kOutcomes> kLists{"neverStarted", "ranAnyway", "undecided", "gone", "refused"};
  Json rules = Json::array();
  for (const auto& [key, score] : readiness.scores) {
    Json& row = rules.emplace_back(Json{{"rule", key.rule},
                                        {"severity", key.is_warning ? "warning" : "error"},
                                        {"namespace", key.namespace_name},
                                        {"hoursLost", hours_of(score.lost())}});
    for (std::size_t at = 0; at < kOutcomes; ++at) row[kLists.at(at)] = entries_json(score.entries.at(at));
  }
  Json earned = Json::array();
  for (const Standing& standing : readiness.standings) {
    if (has_earned(standing)) earned.push_back(standing.rule);
  }
  return {{"judged", audit.workloads},   {"hoursLost", hours_of(readiness.lost)},
          {"rules", std::move(rules)},   {"stuckWithoutFinding", entries_json(readiness.unflagged)},
          {"earned", std::move(earned)}, {"policyLines", text_or_null(policy_lines(readiness, audit))}};
}

}  // namespace usher::inspect::audit
