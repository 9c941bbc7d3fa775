#pragma once

#include <array>
#include <map>

#include "inspect/audit/audit.h"
#include "inspect/audit/saved_log.h"

// `usher audit --readiness`: each verdict beside what became of the workload.
namespace usher::inspect::audit {

enum class Outcome {
  kNeverStarted,
  kRan,
  kUndecided,  // it waits, runs in part, or has stopped for a cause that says nothing of the rule
  kGone,       // only the log knows it, and no event tells whether it ran
  kRefused,
};
inline constexpr std::size_t kOutcomes = 5;

// One workload in the report.
struct Entry {
  std::string kind;
  std::string namespace_name;
  std::string name;
  std::string what_happened;
  std::string cause;        // where it is stuck
  stuck::Seconds lost = 0;  // from its creation, if it never started
  std::string message;      // of the rule today; empty if the rule no longer finds anything
  bool is_in_log = false;   // the webhook's log has this rule for it
};

// The workloads that one rule flagged in one namespace.
struct Score {
  std::array<std::vector<Entry>, kOutcomes> entries;

  const std::vector<Entry>& with(Outcome outcome) const { return entries.at(static_cast<std::size_t>(outcome)); }
  std::vector<Entry>& with(Outcome outcome) { return entries.at(static_cast<std::size_t>(outcome)); }
  stuck::Seconds lost() const;
};

struct ScoreKey {
  bool is_warning = false;  // so that errors come first
  std::string rule;
  std::string namespace_name;
  auto operator<=>(const ScoreKey&) const = default;
};

// What the evidence from all namespaces says of one rule.
struct Standing {
  enum class Trust {
    kEarned,
    kRefuted,      // something that it flagged has run
    kUnconfirmed,  // too little is known of what it flagged
    kInForce,      // it refuses already, so nothing can show whether it is right
    kOwnPolicy,    // it says what the administrator allows, and predicts nothing
  };

  std::string rule;
  bool is_warning = false;
  Trust trust = Trust::kUnconfirmed;
  std::array<std::int64_t, kOutcomes> counts{};

  std::int64_t count(Outcome outcome) const { return counts.at(static_cast<std::size_t>(outcome)); }
};

struct Readiness {
  std::map<ScoreKey, Score> scores;
  std::vector<Standing> standings;
  std::vector<Entry> unflagged;  // stuck with no finding
  // Workloads with an error, by outcome. Each counts once, however many rules flagged it.
  std::array<std::int64_t, kOutcomes> denied{};
  stuck::Seconds lost = 0;  // by those of them that never started

  std::int64_t count(Outcome outcome) const { return denied.at(static_cast<std::size_t>(outcome)); }
};

// The audit's purpose must be Audit::Purpose::kReadiness.
Readiness readiness_of(const Audit& audit, const SavedLog& log);

// The lines to add to the policy, with comments. Empty if no rule has earned enforcement.
std::string policy_lines(const Readiness& readiness, const Audit& audit);
std::string readiness_text(const Readiness& readiness, const Audit& audit);
Json readiness_json(const Readiness& readiness, const Audit& audit);

}  // namespace usher::inspect::audit
