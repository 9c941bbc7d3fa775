#pragma once

#include <span>

#include "validators/rule_kit.h"

// What the API server demands of Jobs and pods beyond their schema. Each check is tied to a type of the schema, and
// so runs wherever that type occurs, in any kind.
namespace usher::validators {

// Where a check reports, and what it may ask about the value's surroundings.
struct Validation {
  const Subject& subject;
  Report& report;
  const PodSet* pods = nullptr;  // those whose Job or pod spec the value is in

  Finding& refuse(const Value& field, std::string message, std::string hint = {}) const {
    return report.error(field, std::move(message), std::move(hint));
  }
  // For a field that has to go.
  void forbid(const Value& field, std::string message) const;
  // Says `message` of `map`'s missing `key`.
  FieldPath demand(const Value& map, std::string_view key, std::string message, std::string hint = {}) const;
  // Exactly one of these keys must be set.
  void one_of(const Value& map, std::string_view noun, std::initializer_list<std::string_view> keys) const;
  // No two items of the lists may have the same value under `key`.
  void unique(std::initializer_list<const Value*> lists, std::string_view key, std::string_view noun) const;
  // `name` must be one of `declared`, which is in order. Returns whether it is.
  bool refers_to(const Value& name, std::span<const std::string_view> declared, std::string_view noun,
                 Severity severity = Severity::kError) const;
};

struct TypeCheck {
  std::string_view type;
  void (*check)(const Value& value, const Validation& validation);
};

// A constraint on one field's value, or on each item of it. An empty string passes.
struct FieldCheck {
  std::string_view field;  // TYPE.FIELD
  std::string_view (*text_error)(std::string_view text) = nullptr;
  std::int64_t least = std::numeric_limits<std::int64_t>::min();
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
};

std::span<const FieldCheck> field_checks();
std::span<const TypeCheck> container_checks();
std::span<const TypeCheck> resource_checks();
std::span<const TypeCheck> volume_checks();
std::span<const TypeCheck> scheduling_checks();
std::span<const TypeCheck> pod_spec_checks();
std::span<const TypeCheck> controller_checks();

// A valid value near `text` under this check, or nothing.
std::string nearest_valid_text(const FieldCheck& check, std::string_view text);

void report_mounts_without_volume(const Value& spec, const Validation& validation, Severity severity);

}  // namespace usher::validators
