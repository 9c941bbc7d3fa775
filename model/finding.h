#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/field_path.h"
#include "model/object_name.h"

namespace usher::model {

enum class Severity { kOff, kWarning, kError };

std::string_view name_of(Severity severity);

// The one evident way to mend the field at a finding's path, in terms of data.
struct Repair {
  enum class Action {
    kQuote,    // the value becomes a string, spelt as it was written
    kMakeMap,  // a list of entries, or "key=value" text, becomes a map
    kRename,   // the entry's key becomes `key`
    kMove,     // the entry moves into the map `destination`, which may be absent or null
  };

  Action action = Action::kQuote;
  std::string key;
  FieldPath destination;
};

struct Finding {
  std::string_view rule;
  Severity severity = Severity::kError;
  FieldPath path;
  // Both hold a user's text only in printable form. The hint may have several lines.
  std::string message;
  std::string hint;
  // The fault is in the entry's key, not in its value.
  bool at_key = false;
  std::optional<Repair> repair;

  // On an update, a finding is old if the same rule found the same offender in the same field before.
  std::string offender;
  // ... and, if this is set, the workload asks for no more than it did.
  bool grows_with_request = false;
  // A cluster object that may have been made a moment ago, and whether the fault is nothing but its absence.
  std::optional<ObjectName> missing;
  bool only_absence = false;
};

}  // namespace usher::model
