#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "workload/report.h"

namespace usher::validators {

class Subject;

// What a rule needs besides the object. Without it, the rule is silent.
enum class Needs { kNothing, kFile, kPolicy, kPolicyOrCluster, kCluster, kNodes, kLiveCluster };

// Workloads, the administrator's Kueue objects, or both.
enum class Judges { kWorkloads, kConfig, kAnyObject };

// A bad and a good manifest in one: lines that start with '-' are only in the first, those with '+' only in the second.
// The tests judge both, against examples/policy.yaml and examples/cluster.yaml unless the example brings its own.
struct Example {
  std::string_view diff;
  std::string_view policy;
  std::string_view cluster;
};

struct Rule {
  std::string_view id;
  Severity severity = Severity::kError;  // of its gravest findings
  Needs needs = Needs::kNothing;
  Judges judges = Judges::kWorkloads;
  Stage stops_at = Stage::kObject;
  // It decides who may use what, so no annotation waives it.
  bool guards_access = false;
  // The API server refuses such an object before it calls /validate, so /mutate has to speak.
  bool precedes_validation = false;
  // Another Kueue queue might take the workload as it is.
  bool depends_on_queue = false;
  // No workload of this user would get into the queue as it is named.
  bool rules_out_queue = false;
  // Fewer or smaller pods would pass.
  bool is_about_size = false;
  // A line that stands in the wrong place can cause its findings.
  bool is_about_form = false;
  // What it finds belongs somewhere else, where other rules would miss it.
  bool finds_misplaced_text = false;
  // Its findings follow from the Kueue objects behind the workload's queue.
  bool rests_on_kueue = false;
  // Most of its findings follow from what the object lacks, so it is silent about a part of an object.
  bool needs_whole_object = false;
  // It warns that a pod lacks what a webhook may add, so it is silent where the cluster takes the pod in a dry run.
  bool yields_to_dry_run = false;
  // It knows less about a field than other rules do, so it is silent where one of them has spoken.
  bool is_general = false;

  std::string_view summary;
  std::string_view explanation;
  Example example;
  // Null for a rule whose findings come from reading the text.
  void (*check)(const Subject&, Report&) = nullptr;
  // In its place, where several rules share one function.
  void (*check_own)(const Rule&, const Subject&, Report&) = nullptr;
};

// The built-in rules. A RuleSet also has a policy's.
std::span<const Rule* const> all_rules();
std::vector<std::string_view> rule_ids();
// Whether `pattern` is this id or its family.
bool names_rule(std::string_view pattern, std::string_view id);

}  // namespace usher::validators
