#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "diagnostic/finding.h"
#include "document/tree.h"
#include "manifest/text/edit.h"

namespace usher::manifest {

// A document that parses.
struct Source {
  std::string_view text;
  std::string_view line_end;
  const Tree& tree;
};

// What a repair is to do to one node of the data.
struct DataChange {
  enum class Action { kQuote, kReplace, kRename, kDrop, kInsert };

  Action action = Action::kDrop;
  const Value* node = nullptr;
  std::vector<std::string> keys;  // kRename: the new key. kInsert: the way from `node` to the new entry.
  const Value* value = nullptr;
  std::shared_ptr<const Document> owner;  // of `value`, unless the tree is
  std::string text;                       // kQuote: the string that `node` becomes
};

DataChange replacing(const Value& node, Document value);

// A repair twice over: as text, and as the data that this text has to give.
struct Plan {
  Edits edits;
  std::vector<DataChange> changes;
  // The map within which the plan moves entries about. No other plan may move any in it or around it at once.
  const Value* rearranges = nullptr;
};

// Nothing where the repair has no evident form in this text.
std::optional<Plan> plan_quote(const Source& source, const Value& value);
std::optional<Plan> plan_set(const Source& source, const Value& value, std::string_view json);
std::optional<Plan> plan_make_map(const Source& source, const Value& value);
std::optional<Plan> plan_rename(const Source& source, const Value& entry, const std::string& key);
std::optional<Plan> plan_move(const Source& source, const Value& entry, const Value& object,
                              const FieldPath& destination);
// For a key such as "labels:app", which a template's "{{-" makes of two lines.
std::optional<Plan> plan_unglue(const Source& source, const Value& entry);
std::optional<Plan> plan_duplicate(const Source& source, const Duplicate& duplicate);

// Whether the two values of a duplicate key can be kept both.
bool can_merge(const Value& earlier, const Value& later);

// The plans' edits in order, with those that are the same made one.
Edits edits_of(std::span<const Plan* const> plans);
// Parses the edited text, and compares it with the data that the plans promise.
bool is_sound(const Source& source, bool may_be_json, std::span<const Plan* const> plans);

}  // namespace usher::manifest
