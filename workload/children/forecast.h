#pragma once

#include <list>
#include <string>
#include <string_view>

#include "base/value.h"
#include "schema/schema.h"

namespace usher {

// An object, or a part of one, that does not exist yet, with how sure usher is of each value.
// Its keys and sources point into the workload.
struct Forecast {
  enum class Standing {
    kKnown,
    kAssumed,  // a default, which a webhook may replace
    kUnknown,  // `text` may hold a value of the right form
  };

  std::string_view key;
  Type type = Type::kObject;
  std::string text;
  Standing standing = Standing::kKnown;
  const Value* source = nullptr;  // what the user wrote
  std::list<Forecast> children;
  // Patterns for the keys that a map may gain. For a list, any text means that it may gain items.
  std::string controller_may_add;
  std::string_view webhooks_may_add = "*";

  Forecast* find(std::string_view name);
  // Empty if there is no such entry.
  std::string_view text_at(std::string_view name);
  // These two add the entry if it is missing.
  Forecast& map(std::string_view name);
  Forecast& list(std::string_view name);
  Forecast& append() { return children.emplace_back(); }
  // These three replace an entry that is there.
  Forecast& set(std::string_view name, std::string_view value, Type value_type = Type::kString);
  Forecast& set(std::string_view name, Forecast value);
  void set_unknown(std::string_view name, std::string_view sample = {});
  // A value that is there stays.
  void set_default(std::string_view name, std::string_view value, Type value_type = Type::kString);
  void may_gain(std::string_view patterns = "*") { controller_may_add.append(" ").append(patterns); }
};

// `written` as the API server has it after decoding: with defaults and canonical quantities, and without empty values.
// Whatever the type does not describe is copied as it is.
Forecast decoded(const Value& written, const schema::Type& type);

enum class Outlook {
  kExpected,  // if no webhook changes anything
  kCertain,   // only what holds whatever webhooks add
};
// The tree for CEL, with the marks of cel/val.h for what is not known. Each value leads to its source.
Document to_tree(const Forecast& forecast, Outlook outlook);
// What a controller would send: without defaults, and with samples for unknown values.
std::string to_request_body(const Forecast& forecast);

}  // namespace usher
