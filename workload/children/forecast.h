#pragma once

#include <initializer_list>
#include <list>
#include <memory_resource>
#include <string>
#include <string_view>

#include "base/value.h"
#include "schema/schema.h"

namespace usher {

// An object, or a part of one, that does not exist yet, with how sure usher is of each value.
// It copies no text: what it is given must live as long as its memory, or go through keep().
class Forecast {
 public:
  enum class Standing {
    kKnown,
    kAssumed,  // a default, which a webhook may replace
    kUnknown,  // `text` may hold a value of the right form
  };

  // An empty map, which goes away with `memory`.
  static Forecast& make(std::pmr::memory_resource& memory);
  Forecast(std::pmr::memory_resource& memory, std::string_view name) : key(name), children_(&memory) {}
  Forecast(const Forecast&) = delete;

  std::string_view key;
  Type type = Type::kObject;
  Standing standing = Standing::kKnown;
  std::string_view text;
  const Value* source = nullptr;  // what the user wrote
  // Patterns for the keys that a map may gain. For a list, any text means that it may gain items.
  std::string_view controller_may_add;
  std::string_view webhooks_may_add = "*";

  // Makes this empty map stand for `written` as the API server has it after decoding: with defaults and canonical
  // quantities, and without empty values. Whatever the type does not describe stays as it is.
  Forecast& stand_for(const Value& written, const schema::Type& described_by);
  // Policies read little of a pod, so each level is decoded only when it is needed.
  Forecast& decoded() { return undecoded_ == nullptr ? *this : decode(); }
  std::pmr::list<Forecast>& children() { return decoded().children_; }
  bool is_container() const { return type == Type::kObject || type == Type::kArray; }

  Forecast* find(std::string_view name);
  // Empty if there is no such entry.
  std::string_view text_at(std::string_view name);
  // These two add the entry if it is missing.
  Forecast& map(std::string_view name);
  Forecast& list(std::string_view name);
  Forecast& append(std::string_view name = {}) { return children().emplace_back(memory(), name); }
  // These four replace an entry that is there.
  Forecast& set_empty(std::string_view name);
  Forecast& set(std::string_view name, std::string_view value, Type value_type = Type::kString);
  void set_unknown(std::string_view name, std::string_view sample = {});
  void set_copy(std::string_view name, const Forecast& original) { set_empty(name).copy(original); }
  // A value that is there stays.
  void set_default(std::string_view name, std::string_view value, Type value_type = Type::kString);
  void may_gain(std::string_view patterns = "*");
  // Makes this empty map a copy of `original`, under its own key.
  Forecast& copy(const Forecast& original);

  std::pmr::memory_resource& memory() const { return *children_.get_allocator().resource(); }
  // The parts as one text, which lives as long as the memory.
  std::string_view keep(std::initializer_list<std::string_view> parts) const;

 private:
  Forecast& decode();

  const schema::Type* undecoded_ = nullptr;
  bool gets_defaults_ = true;
  std::pmr::list<Forecast> children_;
};

enum class Outlook {
  kExpected,  // if no webhook changes anything
  kCertain,   // only what holds whatever webhooks add
};
// The tree for CEL, with the marks of cel/val.h for what is not known. Each value leads to its source.
// Its maps and lists are empty until Value::filled() is called, so `tree` must not move.
const Value& start_tree(Document& tree, Forecast& forecast, Outlook outlook);
// What a controller would send: without defaults, and with samples for unknown values.
std::string to_request_body(Forecast& forecast);

}  // namespace usher
