#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "diagnostic/finding.h"

namespace usher {

// The field that an edit changes: a value that exists, a path, or `{map, "key"}` for an entry that need not exist.
class Field {
 public:
  // Implicit, so that a rule can pass whichever it has.
  Field(const Value& value) : value_(&value) {}
  Field(FieldPath path) : path_(std::move(path)) {}
  Field(const Value& map, std::string_view key) : value_(&map), key_(key) {}

  // Empty for a value that is absent, or is part of another object.
  FieldPath path_in(const Value& object) const;

 private:
  const Value* value_ = nullptr;
  std::string_view key_;
  FieldPath path_;
};

// Adds edits to a remedy: report.remedy("ask for 4 pods").set(replicas, 4).fewer_pods();
class RemedyBuilder {
 public:
  RemedyBuilder(Remedy& remedy, const Value& object) : remedy_(remedy), object_(object) {}

  RemedyBuilder& set(const Field& field, std::string_view text);
  RemedyBuilder& set(const Field& field, std::int64_t number);
  // For a boolean, a map or a list.
  RemedyBuilder& set_json(const Field& field, std::string json);
  RemedyBuilder& append_json(const Field& list, std::string json);
  // To remove several items of one list, start with the last.
  RemedyBuilder& remove(const Field& field);
  RemedyBuilder& rename(const Field& entry, std::string_view key);
  RemedyBuilder& move(const Field& entry, const Field& into_map);
  // A number, boolean, map or list that was meant as a string.
  RemedyBuilder& quote(const Value& value);
  // A list of entries, or "key=value" text, that was meant as the map `json`.
  RemedyBuilder& make_map(const Value& value, std::string json);

  RemedyBuilder& edits(std::vector<FieldEdit> more);

  // The author can have meant nothing else, so `usher fix` may make the edits.
  RemedyBuilder& sure(bool is_sure = true);
  RemedyBuilder& says_where() {
    remedy_.says_where = true;
    return *this;
  }
  // Without one of these, the remedy keeps the work the same, and is offered first.
  RemedyBuilder& fewer_pods() { return costs(Remedy::Cost::kFewerPods); }
  RemedyBuilder& smaller_pods() { return costs(Remedy::Cost::kSmallerPods); }
  RemedyBuilder& needs_administrator() { return costs(Remedy::Cost::kAdministrator); }

 private:
  RemedyBuilder& add(FieldEdit::Action action, const Field& field, std::string json = {});
  RemedyBuilder& costs(Remedy::Cost cost);

  Remedy& remedy_;
  const Value& object_;
};

// `text` as a JSON string, for set_json() and append_json().
std::string json_string(std::string_view text);

}  // namespace usher
