#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/field_path.h"
#include "diagnostic/remedy.h"
#include "view/collection.h"

namespace usher {

enum class Severity { kOff, kWarning, kError };

std::string_view name_of(Severity severity);

// Where a workload stops, in the order in which it gets there.
enum class Stage {
  kObject,       // the API server, the operator or usher refuses the object
  kPodCreation,  // its pods are refused, or lack an object that they need
  kQueue,        // its queue never admits it
  kNode,         // no node takes its pods
  kBusyCluster,  // it starts on an idle cluster, and may be stranded on a busy one
  kNone,
};

struct Finding {
  std::string_view rule;
  Severity severity = Severity::kError;
  FieldPath path;
  // Both hold a user's text only in printable form. The hint is for people: it may have several lines, and no code
  // takes it apart.
  std::string message;
  std::string hint;
  // The fault is in the entry's key, not in its value.
  bool at_key = false;
  std::vector<Remedy> remedies;  // best first

  // On an update, a finding is old if the same rule found the same offender in the same field before.
  std::string offender;
  // If this is set, it is old only while the workload asks for no more than it did.
  bool grows_with_request = false;

  // Findings of one rule with the same cause are told once. If this is empty, the message is the cause.
  std::string cause;
  int more_places = 0;
  // The cause is something that the object lacks, so a patch or a template may not be faulted for it.
  bool is_about_omission = false;

  // The cluster objects that the finding depends on. The webhook reads them again before it denies.
  std::vector<ObjectName> rests_on;
  // True if the only fault is that `rests_on.back()` does not exist.
  bool only_absence = false;

  // The judge takes this from the rule. A rule sets `starts_anyway` on a finding that is no obstacle.
  Stage stage = Stage::kObject;
  bool starts_anyway = false;
  // The positions of the pod sets that it is about; empty for the whole workload. Without it, the path decides.
  std::vector<std::size_t> pod_sets;
  // A line that stands in the wrong place can cause it.
  bool is_about_form = false;

  // Whether the workload would not start even on an idle cluster.
  bool is_obstacle() const { return severity == Severity::kError || stage <= Stage::kNode; }
};

// The remedy that `usher fix` applies, or null.
const Remedy* sure_remedy(const Finding& finding);
// What to do about the finding, for a place that takes no line break.
std::string advice_on_one_line(const Finding& finding);

}  // namespace usher
