#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/value.h"

namespace usher::cel {

enum class Kind : std::uint8_t {
  kMissing,  // what a lookup gives for a key that is not there; never an expression's result
  kError,
  kUnknown,  // usher cannot tell what the API server would get
  kNull,
  kBool,
  kInt,
  kUint,
  kDouble,
  kString,
  kBytes,
  kList,
  kMap,
  kTimestamp,
  kDuration,
  kType,
  kOptional,
  kQuantity,
  kSemver,
  kUrl,
  kIp,
  kCidr,
  kFormat,
  kPattern,  // a regular expression that was compiled with the program
  kAny,      // only in signatures and shapes
};

// As CEL spells the type.
std::string_view name_of(Kind kind);

// A JSON tree can say what is not known. A node of Type::kAbsent is an unknown value, and a map or list whose text
// starts with this may have more entries than it shows. Patterns for a map's further keys may follow: "?cpu *.io/*".
inline constexpr std::string_view kMayHaveMore = "?";

struct Entry;
struct MapWithFallback;
class Record;

// A value of CEL. It owns nothing: it points into a JSON tree, a Program, an Evaluation, or the caller's memory.
class Val {
 public:
  // How a list or map is held.
  enum class Form : std::uint8_t { kArray, kJson, kWithFallback, kRecord };

  constexpr Val() = default;
  static Val null() { return Val(Kind::kNull); }
  static Val unknown() { return Val(Kind::kUnknown); }
  static Val boolean(bool truth) { return number(Kind::kBool, truth ? 1 : 0); }
  static Val integer(std::int64_t value) { return number(Kind::kInt, value); }
  static Val unsigned_integer(std::uint64_t value) { return number(Kind::kUint, static_cast<std::int64_t>(value)); }
  static Val real(double value);
  static Val duration(std::int64_t nanoseconds) { return number(Kind::kDuration, nanoseconds); }
  static Val timestamp(std::int64_t seconds, std::uint32_t nanoseconds, std::int16_t zone_minutes = 0);
  // For the kinds that are held as text: errors, strings, bytes, types, semvers, URLs, addresses and formats.
  static Val textual(Kind kind, std::string_view text) { return pointing(kind, text.data(), text.size()); }
  static Val string(std::string_view text) { return textual(Kind::kString, text); }
  static Val error(std::string_view message) { return textual(Kind::kError, message); }
  static Val none() { return pointing(Kind::kOptional, nullptr); }
  static Val list(std::span<const Val> items) { return pointing(Kind::kList, items.data(), items.size()); }
  static Val map(std::span<const Entry> entries);
  static Val map(const MapWithFallback& map);
  static Val map(const Record& record) { return pointing(Kind::kMap, &record, 0, Form::kRecord); }
  static Val json(const Value& node) { return node.is_string() ? string(node.text()) : other_json(node); }
  static Val pointing(Kind kind, const void* target, std::size_t size = 0, Form form = Form::kArray) {
    Val val(kind);
    val.form_ = form;
    val.size_ = static_cast<std::uint32_t>(size);
    val.pointer_ = target;
    return val;
  }

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  // Neither an error nor unknown.
  bool is_value() const { return kind_ >= Kind::kNull; }
  bool is_number() const { return kind_ >= Kind::kInt && kind_ <= Kind::kDouble; }
  bool is_true() const { return is(Kind::kBool) && integer_ != 0; }
  bool is_false() const { return is(Kind::kBool) && integer_ == 0; }
  // A list or map whose entries cannot all be told.
  bool is_incomplete() const;

  // Also a duration's nanoseconds, and a timestamp's seconds.
  std::int64_t as_int() const { return integer_; }
  std::uint64_t as_uint() const { return static_cast<std::uint64_t>(integer_); }
  double as_double() const { return real_; }
  std::string_view text() const { return {static_cast<const char*>(pointer_), size_}; }
  std::uint32_t nanoseconds() const { return size_; }
  std::int16_t zone_minutes() const { return zone_minutes_; }
  // What an optional holds, or null.
  const Val* held() const { return static_cast<const Val*>(pointer_); }
  std::size_t size() const { return size_; }
  Form form() const { return form_; }
  const Value& node() const { return target<Value>(); }
  template <class T>
  const T& target() const {
    return *static_cast<const T*>(pointer_);
  }
  template <class T>
  std::span<const T> array() const {
    return {static_cast<const T*>(pointer_), size_};
  }

 private:
  explicit Val(Kind kind) : kind_(kind) {}
  static Val number(Kind kind, std::int64_t value) {
    Val val(kind);
    val.integer_ = value;
    return val;
  }
  static Val other_json(const Value& node);

  // Sixteen bytes, so that a result comes back in registers.
  Kind kind_ = Kind::kMissing;
  Form form_ = Form::kArray;
  std::int16_t zone_minutes_ = 0;
  std::uint32_t size_ = 0;
  union {
    std::int64_t integer_ = 0;
    double real_;
    const void* pointer_;
  };
};

struct Entry {
  Val key;
  Val value;
};

// Any other key reads as `fallback`, though `in`, has() and `?` deny that it is there. If the fallback is unknown, so
// are their answers.
struct MapWithFallback {
  std::span<const Entry> entries;
  Val fallback;
};

inline bool Val::is_incomplete() const {
  if (form_ == Form::kArray) return false;
  if (form_ == Form::kJson) return node().text().starts_with(kMayHaveMore);
  return form_ == Form::kRecord || target<MapWithFallback>().fallback.is(Kind::kUnknown);
}

// A map whose fields are worked out when an expression reads them. It cannot be listed.
class Record {
 public:
  // Val() if there is no such field.
  virtual Val field(std::string_view name) const = 0;

 protected:
  ~Record() = default;
};

}  // namespace usher::cel
