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
  // The last of them does not exist, and that is all that is wrong.
  bool only_absence = false;
};

// The remedy that `usher fix` applies, or null.
const Remedy* sure_remedy(const Finding& finding);
// What to do about the finding, for a place that takes no line break.
std::string advice_on_one_line(const Finding& finding);

}  // namespace usher
