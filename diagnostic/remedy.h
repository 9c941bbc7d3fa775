#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/field_path.h"
#include "base/patch.h"
#include "base/value.h"

namespace usher {

// One change to an object's data.
struct FieldEdit {
  enum class Action {
    kSet,      // the field becomes `json`; missing maps above it are created
    kRemove,   // the field or list item goes
    kRename,   // the entry's key becomes `key`
    kMove,     // the entry moves into the map `destination`, which is created if need be
    kAppend,   // `json` is added to the end of the list, which is created if need be
    kQuote,    // as kSet, but a file keeps the value's own spelling and gains quotes
    kMakeMap,  // as kSet, but a file keeps the entries' own lines. `json` is empty if the entries are unclear
  };

  Action action = Action::kSet;
  FieldPath path;
  std::string json;
  std::string key;
  FieldPath destination;

  bool operator==(const FieldEdit&) const = default;
};

// One way to resolve a finding.
struct Remedy {
  // In the order in which remedies are offered.
  enum class Cost { kSameWork, kAdministrator, kFewerPods, kSmallerPods };

  // One line that makes sense alone. It holds a user's text only in printable form.
  std::string text;
  // Made in this order. Empty where only words can say what to do.
  std::vector<FieldEdit> edits;
  Cost cost = Cost::kSameWork;
  // The edits are the only thing that the author can have meant, so `usher fix` makes them.
  bool sure = false;
  // The edits were made on a copy, and the rules had nothing against the copy.
  bool tried = false;
  // The edits as a JSON Patch, once they have been tried.
  Patch patch;
  // The text names the place of the edits, so the advice need not add their path.
  bool says_where = false;

  bool changes_work() const { return cost > Cost::kAdministrator; }
};

// A copy of an object with some edits made. It points into the original, which must outlive it.
struct EditedObject {
  Document document;
  Patch patch;
};

// Nothing if an edit does not apply: its field is missing, its new key is taken, or its path runs through a scalar.
std::optional<EditedObject> with_edits(const Value& object, std::span<const FieldEdit> edits);

}  // namespace usher
