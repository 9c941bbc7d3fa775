#include "cel/interpreter.h"
#include "cel/library/functions.h"
#include "cel/library/time.h"

namespace usher::cel {
namespace {

bool is_zero_value(Val value) {
  switch (value.kind()) {
    case Kind::kNull: return true;
    case Kind::kBool:
    case Kind::kInt:
    case Kind::kUint:
    case Kind::kDuration: return value.as_int() == 0;
    case Kind::kDouble: return value.as_double() == 0;
    case Kind::kString:
    case Kind::kBytes:
    case Kind::kList:
    case Kind::kMap: return value.size() == 0;
    case Kind::kTimestamp: return value.as_int() == kFirstSecond && value.nanoseconds() == 0;
    default: return false;
  }
}

Val unless_zero(const Call& call) { return is_zero_value(call[0]) ? Val::none() : call.evaluation.some(call[0]); }

Val held_value(const Call& call) {
  return call[0].held() != nullptr ? *call[0].held() : Val::error("optional.none() dereference");
}

Val held_values(const Call& call) {
  std::vector<Val> values;
  call.evaluation.spend(call[0].size());
  for (const Val item : call.items(0)) {
    if (!item.is(Kind::kOptional)) return misfit(item);
    if (item.held() != nullptr) values.push_back(*item.held());
  }
  return call.evaluation.list(values);
}

template <bool kLast>
Val item_at_end(const Call& call) {
  if (call[0].size() == 0) return Val::none();
  return call.evaluation.some(kLast ? call.items(0).back() : call.items(0).front());
}

}  // namespace

std::span<const Function> optional_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {"optional.of", {kAny}, kOptional, [](const Call& call) { return call.evaluation.some(call[0]); }, true},
      {"optional.ofNonZeroValue", {kAny}, kOptional, unless_zero},
      {"optional.none", {}, kOptional, [](const Call&) { return Val::none(); }},
      {"optional.unwrap", {kList}, kList, held_values},
      {".unwrapOpt", {kList}, kList, held_values},
      {".hasValue", {kOptional}, kBool, [](const Call& call) { return Val::boolean(call[0].held() != nullptr); }},
      {".value", {kOptional}, kAny, held_value},
      {".first", {kList}, kOptional, item_at_end<false>},
      {".last", {kList}, kOptional, item_at_end<true>},
  };
  return kTable;
}

}  // namespace usher::cel
