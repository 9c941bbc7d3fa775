#include "inspect/audit/readiness.h"

#include <fmt/format.h>

#include <numeric>

#include "validators/rule_set.h"

namespace usher::inspect::audit {
namespace {

using stuck::Member;
using stuck::Seconds;
using stuck::State;
using validators::RuleSet;

// Kueue and the scheduler have the same words for "busy" and "never" in some cases. Only time tells them apart.
constexpr Seconds kLongestFairWait = 86'400;
// Between a review and the object's creationTimestamp, with room for clocks that differ.
constexpr Seconds kLongestAdmission = 60;

struct Fate {
  Outcome outcome = Outcome::kUndecided;
  Entry entry;
  bool is_stuck = false;
  Stage stage = Stage::kNone;  // at which it stopped, if it never started
};

// One rule's word on one workload.
struct Flag {
  Severity severity = Severity::kWarning;
  std::string message;
  Stage stage = Stage::kObject;
  bool is_in_log = false;
};
using Flags = std::map<std::string, Flag>;

// The situation is made without the rules' findings, or each rule would confirm itself.
Fate fate_of(const Member& top, const Audit& audit) {
  const Decision no_findings;
  const stuck::Situation situation = stuck::situation_of(top, {audit.inventory, *audit.view, no_findings, audit.now});
  const stuck::Observation& seen = situation.main();
  // A pod that starts on its node has passed all that the rules predict.
  const bool has_run = std::ranges::any_of(audit.inventory.chain_of(top), [&](const Member* member) {
    return member->has_run || (seen.state == State::kStarting && !member->node.empty());
  });
  const bool could_be_foreseen = situation.needs_action() && seen.finding.stage != Stage::kNone;
  Fate fate{
      .entry = {top.kind->name, top.namespace_name, top.name, situation.headline(), std::string(seen.finding.rule)},
      .is_stuck = seen.state == State::kStuck || could_be_foreseen};
  Seconds end = top.is_finished ? 0 : audit.now;
  for (const stuck::Condition& condition : top.conditions) end = std::max(end, condition.since);
  const Seconds age = top.created == 0 ? 0 : std::max<Seconds>(end - top.created, 0);
  if (has_run) {
    fate.outcome = could_be_foreseen ? Outcome::kUndecided : Outcome::kRan;
  } else {
    if (could_be_foreseen || (seen.state == State::kWaiting && age > kLongestFairWait))
      fate.outcome = Outcome::kNeverStarted;
    fate.stage = could_be_foreseen ? seen.finding.stage : Stage::kQueue;
    fate.entry.lost = age;
  }
  return fate;
}

// Events outlive their object by up to an hour.
Fate fate_of_gone(const Logged& logged, const stuck::Inventory& inventory) {
  Fate fate{logged.was_refused ? Outcome::kRefused : Outcome::kGone,
            {logged.kind, logged.namespace_name, logged.name, logged.was_refused ? "refused" : "gone"}};
  if (logged.uid.empty()) return fate;
  const std::span<const stuck::Event> events = inventory.events_of(logged.uid);
  const auto with = [&](std::string_view reason) { return std::ranges::find(events, reason, &stuck::Event::reason); };
  const auto has = [&](std::string_view reason) { return with(reason) != events.end(); };
  if (has("Completed") || has("AllJobsCompleted") || has("Started") || has("BackoffLimitExceeded")) {
    fate.outcome = Outcome::kRan;
    fate.entry.what_happened = "gone, and its events show that it ran";
  } else if (has("FailedCreate") && !has("SuccessfulCreate")) {
    fate.outcome = Outcome::kNeverStarted;
    fate.stage = Stage::kPodCreation;
    fate.entry.what_happened = "gone, and its pods were refused at creation";
    fate.entry.lost = std::max<Seconds>(with("FailedCreate")->time - logged.first_seen, 0);
  }
  return fate;
}

// A warning counts only if it says that the workload does not start.
void add_logged_flags(const Logged& logged, const RuleSet& rules, Flags& flags) {
  for (const auto& [id, severity] : logged.rules) {
    const validators::Rule* rule = rules.find(id);
    const bool predicts = rule != nullptr && rule->stops_at > Stage::kObject && rule->stops_at <= Stage::kNode;
    if (severity != Severity::kError && !predicts) continue;
    Flag& flag = flags[id];
    flag.severity = std::max(flag.severity, severity);
    flag.is_in_log = true;
    if (rule != nullptr) flag.stage = rule->stops_at;
  }
}

Flags flags_of(const Decision& decision) {
  Flags flags;
  for (const Finding& finding : decision.findings) {
    if (finding.is_obstacle())
      flags.try_emplace(std::string(finding.rule), Flag{finding.severity, finding.message, finding.stage});
  }
  return flags;
}

// A workload that stops somewhere else than a rule said says nothing of that rule.
bool bears_out(Stage happened, Stage predicted) {
  // A faulty object can stop anywhere. Queues and nodes are one place for Volcano, or for Kueue under a topology.
  return predicted == Stage::kObject || (happened >= Stage::kQueue) == (predicted >= Stage::kQueue);
}

void record(const Fate& fate, const Flags& flags, Readiness& readiness) {
  if (flags.empty() && fate.is_stuck) readiness.unflagged.push_back(fate.entry);
  std::optional<Outcome> as_denied;
  for (const auto& [rule, flag] : flags) {
    const bool is_elsewhere = fate.outcome == Outcome::kNeverStarted && !bears_out(fate.stage, flag.stage);
    const Outcome outcome = is_elsewhere ? Outcome::kUndecided : fate.outcome;
    if (flag.severity == Severity::kError) as_denied = std::min(as_denied.value_or(outcome), outcome);
    Score& score = readiness.scores[{flag.severity != Severity::kError, rule, fate.entry.namespace_name}];
    Entry& entry = score.with(outcome).emplace_back(fate.entry);
    entry.message = flag.message;
    entry.is_in_log = flag.is_in_log;
  }
  if (!as_denied) return;
  ++readiness.denied.at(static_cast<std::size_t>(*as_denied));
  if (as_denied == Outcome::kNeverStarted) readiness.lost += fate.entry.lost;
}

// Finds the object in the cluster that a line of the log is about.
class Matcher {
 public:
  explicit Matcher(const stuck::Inventory& inventory) {
    for (const Member& member : inventory.members())
      by_name_.emplace(key_of(member.kind->name, member.namespace_name, member.name), &member);
  }

  // Null if it is gone, even where another has taken its name.
  const Member* find(const Logged& logged) const {
    const auto [first, last] = by_name_.equal_range(key_of(logged.kind, logged.namespace_name, logged.name));
    const auto found = std::find_if(first, last, [&](const auto& entry) {
      return logged.uid.empty() ? logged.first_seen + kLongestAdmission >= entry.second->created
                                : logged.uid == entry.second->uid;
    });
    return logged.was_refused || found == last ? nullptr : found->second;
  }

 private:
  static std::string key_of(std::string_view kind, std::string_view namespace_name, std::string_view name) {
    return fmt::format("{} {}/{}", kind, namespace_name, name);
  }

  std::unordered_multimap<std::string, const Member*> by_name_;
};

Standing::Trust trust_in(const Standing& standing, const RuleSet& rules) {
  using enum Standing::Trust;
  const validators::Rule* rule = rules.find(standing.rule);
  const std::int64_t confirmed = standing.count(Outcome::kNeverStarted);
  // Work that runs is deleted in time, and work that is stuck stays. So those that are gone may well have run.
  if (confirmed > 0 && standing.count(Outcome::kRan) == 0 && confirmed >= standing.count(Outcome::kGone))
    return kEarned;
  if (rule == nullptr || rule->guards_access || rule->needs == validators::Needs::kPolicy) return kOwnPolicy;
  if (standing.count(Outcome::kRan) > 0) return kRefuted;
  return standing.count(Outcome::kRefused) > 0 ? kInForce : kUnconfirmed;
}

std::vector<Standing> standings_of(const std::map<ScoreKey, Score>& scores, const RuleSet& rules) {
  std::vector<Standing> standings;
  for (const auto& [key, score] : scores) {
    if (standings.empty() || standings.back().rule != key.rule || standings.back().is_warning != key.is_warning)
      standings.push_back({key.rule, key.is_warning});
    for (std::size_t at = 0; at < kOutcomes; ++at) standings.back().counts.at(at) += std::ssize(score.entries.at(at));
  }
  for (Standing& standing : standings) standing.trust = trust_in(standing, rules);
  return standings;
}

}  // namespace

Seconds Score::lost() const {
  const std::vector<Entry>& never = with(Outcome::kNeverStarted);
  return std::accumulate(never.begin(), never.end(), Seconds{0},
                         [](Seconds sum, const Entry& entry) { return sum + entry.lost; });
}

Readiness readiness_of(const Audit& audit, const SavedLog& log) {
  Readiness readiness;
  std::vector<std::pair<const Member*, Flags>> workloads;
  std::unordered_map<const Member*, std::size_t> positions;
  const auto flags_for = [&](const Member* member) -> Flags& {
    const auto [position, is_new] = positions.try_emplace(member, workloads.size());
    if (is_new) workloads.emplace_back(member, Flags());
    return workloads[position->second].second;
  };
  for (const Judged& object : audit.objects) flags_for(object.member) = flags_of(object.decision);

  const std::vector<const Kind*> kinds = all_kinds(audit.policy.policy.kinds);
  const RuleSet rules(audit.policy.policy);
  const Matcher matcher(audit.inventory);
  for (const auto& [key, logged] : log.objects()) {
    const bool is_workload = std::ranges::find(kinds, logged.kind, &Kind::name) != kinds.end();
    if (!is_workload || (!audit.namespace_name.empty() && logged.namespace_name != audit.namespace_name)) continue;
    if (const Member* member = matcher.find(logged)) {
      add_logged_flags(logged, rules, flags_for(member));
      continue;
    }
    Flags flags;
    add_logged_flags(logged, rules, flags);
    record(fate_of_gone(logged, audit.inventory), flags, readiness);
  }
  for (const auto& [member, flags] : workloads) record(fate_of(*member, audit), flags, readiness);
  readiness.standings = standings_of(readiness.scores, rules);
  return readiness;
}

}  // namespace usher::inspect::audit
