#include <functional>
#include <limits>

#include "cel/compare.h"
#include "cel/library/functions.h"
#include "cel/library/quantity.h"

namespace usher::cel {
namespace {

Wide widen(Val number) { return number.is(Kind::kUint) ? Wide{number.as_uint()} : Wide{number.as_int()}; }

Val narrow(Kind kind, Wide value) {
  if (kind == Kind::kUint) {
    const auto fitted = static_cast<std::uint64_t>(value);
    return fitted == value ? Val::unsigned_integer(fitted) : Val::error("unsigned integer overflow");
  }
  const auto fitted = static_cast<std::int64_t>(value);
  if (fitted != value) return Val::error("integer overflow");
  return kind == Kind::kInt ? Val::integer(fitted) : Val::duration(fitted);
}

Val plus(const Call& call) { return add_numbers(call[0], call[1]); }

Val minus(const Call& call) { return narrow(call[0].kind(), widen(call[0]) - widen(call[1])); }

Val negate(const Call& call) { return narrow(call[0].kind(), -widen(call[0])); }

Val multiply(const Call& call) {
  if (call[0].is(Kind::kInt)) return narrow(Kind::kInt, widen(call[0]) * widen(call[1]));
  std::uint64_t product = 0;
  const bool overflows = __builtin_mul_overflow(call[0].as_uint(), call[1].as_uint(), &product);
  return narrow(Kind::kUint, overflows ? Wide{-1} : Wide{product});
}

Val divide(const Call& call) {
  return call[1].as_int() == 0 ? Val::error("division by zero")
                               : narrow(call[0].kind(), widen(call[0]) / widen(call[1]));
}

Val modulo(const Call& call) {
  if (call[1].as_int() == 0) return Val::error("modulus by zero");
  const Val quotient = divide(call);
  return quotient.is_value() ? narrow(call[0].kind(), widen(call[0]) % widen(call[1])) : quotient;
}

template <class Operation>
Val on_doubles(const Call& call) {
  return Val::real(Operation()(call[0].as_double(), call[1].as_double()));
}

Val join_texts(const Call& call) {
  const std::span<char> joined = call.evaluation.allocate<char>(call[0].size() + call[1].size());
  std::ranges::copy(call.text(1), std::ranges::copy(call.text(0), joined.begin()).out);
  return Val::textual(call[0].kind(), {joined.data(), joined.size()});
}

Val join_lists(const Call& call) {
  const std::span<Val> joined = call.evaluation.allocate<Val>(call[0].size() + call[1].size());
  std::ranges::copy(call.items(1), std::ranges::copy(call.items(0), joined.begin()).out);
  return Val::list(joined);
}

template <class Relation>
Val in_order(const Call& call) {
  const Val sign = order(call[0], call[1]);
  return sign.is_value() ? Val::boolean(Relation()(sign.as_int(), 0)) : sign;
}

Val differs(const Call& call) {
  const Val same = equal(call[0], call[1], call.evaluation);
  return same.is(Kind::kUnknown) ? same : Val::boolean(!same.is_true());
}

Val is_in_list(const Call& call) {
  const Val found = is_among(call[0], call.items(1), call.evaluation);
  return found.is_false() && call[1].is_incomplete() ? Val::unknown() : found;
}

Val is_in_map(const Call& call) {
  const Val found = call.evaluation.find(call.evaluation.without_fallback(call[1]), call[0]);
  if (found.is(Kind::kUnknown) && !has_key(call[1], call[0])) return found;
  return Val::boolean(!found.is(Kind::kMissing));
}

}  // namespace

Val add_numbers(Val left, Val right) {
  if (left.is(Kind::kDouble)) return Val::real(left.as_double() + right.as_double());
  return narrow(left.kind(), widen(left) + widen(right));
}

bool has_key(Val container, Val key) {
  return container.form() == Val::Form::kJson && key.is(Kind::kString) &&
         &container.node()[key.text()] != &Value::absent();
}

bool is_ordered(Kind kind) {
  return (kind >= Kind::kBool && kind <= Kind::kBytes) || kind == Kind::kTimestamp || kind == Kind::kDuration;
}

std::span<const Function> operator_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {"!", {kBool}, kBool, [](const Call& call) { return Val::boolean(call[0].is_false()); }},
      {"==", {kAny, kAny}, kBool, [](const Call& call) { return equal(call[0], call[1], call.evaluation); }, true},
      {"!=", {kAny, kAny}, kBool, differs, true},
      {"<", {kAny, kAny}, kBool, in_order<std::less<>>},
      {"<=", {kAny, kAny}, kBool, in_order<std::less_equal<>>},
      {">", {kAny, kAny}, kBool, in_order<std::greater<>>},
      {">=", {kAny, kAny}, kBool, in_order<std::greater_equal<>>},
      {"in", {kAny, kList}, kBool, is_in_list, true},
      {"in", {kAny, kMap}, kBool, is_in_map, true},
      {"+", {kInt, kInt}, kInt, plus},
      {"+", {kUint, kUint}, kUint, plus},
      {"+", {kDouble, kDouble}, kDouble, plus},
      {"+", {kDuration, kDuration}, kDuration, plus},
      {"+", {kString, kString}, kString, join_texts},
      {"+", {kBytes, kBytes}, kBytes, join_texts},
      {"+", {kList, kList}, kList, join_lists},
      {"-", {kInt}, kInt, negate},
      {"-", {kDouble}, kDouble, [](const Call& call) { return Val::real(-call[0].as_double()); }},
      {"-", {kInt, kInt}, kInt, minus},
      {"-", {kUint, kUint}, kUint, minus},
      {"-", {kDouble, kDouble}, kDouble, on_doubles<std::minus<>>},
      {"-", {kDuration, kDuration}, kDuration, minus},
      {"*", {kInt, kInt}, kInt, multiply},
      {"*", {kUint, kUint}, kUint, multiply},
      {"*", {kDouble, kDouble}, kDouble, on_doubles<std::multiplies<>>},
      {"/", {kInt, kInt}, kInt, divide},
      {"/", {kUint, kUint}, kUint, divide},
      {"/", {kDouble, kDouble}, kDouble, on_doubles<std::divides<>>},
      {"%", {kInt, kInt}, kInt, modulo},
      {"%", {kUint, kUint}, kUint, modulo},
  };
  return kTable;
}

}  // namespace usher::cel
