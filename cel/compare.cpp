#include "cel/compare.h"

#include <cmath>
#include <utility>

#include "cel/library/quantity.h"
#include "cel/library/semver.h"

namespace usher::cel {
namespace {

template <class T>
Val order_of(const T& left, const T& right) {
  return Val::integer(static_cast<int>(right < left) - static_cast<int>(left < right));
}

Val order_numbers(Val left, Val right) {
  if (left.is(Kind::kDouble) || right.is(Kind::kDouble)) {
    if (std::isnan(as_real(left)) || std::isnan(as_real(right))) return Val::error("NaN values cannot be ordered");
    return order_of(as_real(left), as_real(right));
  }
  const auto widened = [](Val number) {
    return number.is(Kind::kInt) ? Wide{number.as_int()} : Wide{number.as_uint()};
  };
  return order_of(widened(left), widened(right));
}

Val equal_containers(Val left, Val right, Evaluation& evaluation) {
  const Evaluation::Nesting nesting(evaluation, 1);
  if (left.is_incomplete() || right.is_incomplete() || evaluation.is_exhausted()) return Val::unknown();
  if (left.size() != right.size()) return Val::boolean(false);
  Val result = Val::boolean(true);
  const auto differ = [&](Val one, Val other) {
    const Val same = equal(one, other, evaluation);
    if (same.is(Kind::kUnknown)) result = same;
    return same.is_false();
  };
  if (left.is(Kind::kList)) {
    const std::span<const Val> others = evaluation.items(right);
    std::size_t place = 0;
    for (const Val item : evaluation.items(left)) {
      if (differ(item, others[place++])) return Val::boolean(false);
    }
    return result;
  }
  for (const Entry& entry : evaluation.entries(left)) {
    if (evaluation.is_exhausted()) return Val::unknown();
    if (differ(entry.value, evaluation.find(right, entry.key))) return Val::boolean(false);
  }
  return result;
}

}  // namespace

double as_real(Val number) {
  if (number.is(Kind::kDouble)) return number.as_double();
  return number.is(Kind::kInt) ? static_cast<double>(number.as_int()) : static_cast<double>(number.as_uint());
}

Val equal(Val left, Val right, Evaluation& evaluation) {
  if (!evaluation.spend(1) || left.is(Kind::kUnknown) || right.is(Kind::kUnknown)) return Val::unknown();
  if (left.kind() != right.kind() && !(left.is_number() && right.is_number())) {
    const bool is_strict = left.kind() >= Kind::kQuantity && right.kind() > Kind::kNull;
    return is_strict ? Val::error("no such overload") : Val::boolean(false);
  }
  switch (left.kind()) {
    case Kind::kNull: return Val::boolean(true);
    case Kind::kList:
    case Kind::kMap: return equal_containers(left, right, evaluation);
    case Kind::kOptional: {
      if (left.held() == nullptr || right.held() == nullptr) return Val::boolean(left.held() == right.held());
      const Evaluation::Nesting nesting(evaluation, 1);
      return equal(*left.held(), *right.held(), evaluation);
    }
    case Kind::kQuantity: return Val::boolean(left.target<Amount>().nanos == right.target<Amount>().nanos);
    case Kind::kSemver: return Val::boolean(compare_semvers(left.text(), right.text()) == 0);
    case Kind::kBool:
    case Kind::kInt:
    case Kind::kUint:
    case Kind::kDouble:
    case Kind::kTimestamp:
    case Kind::kDuration: {
      const Val sign = order(left, right);
      return Val::boolean(sign.is_value() && sign.as_int() == 0);
    }
    default: evaluation.spend_on_bytes(left.size()); return Val::boolean(left.text() == right.text());
  }
}

Val order(Val left, Val right) {
  if (left.is_number() && right.is_number()) return order_numbers(left, right);
  if (left.is(Kind::kUnknown) || right.is(Kind::kUnknown)) return Val::unknown();
  switch (left.kind() == right.kind() ? left.kind() : Kind::kMissing) {
    case Kind::kBool:
    case Kind::kDuration: return order_of(left.as_int(), right.as_int());
    case Kind::kTimestamp:
      return order_of(std::pair(left.as_int(), left.nanoseconds()), std::pair(right.as_int(), right.nanoseconds()));
    case Kind::kString:
    case Kind::kBytes: return order_of(left.text(), right.text());
    default: return Val::error("no such overload");
  }
}

Val is_among(Val wanted, std::span<const Val> items, Evaluation& evaluation) {
  Val result = Val::boolean(false);
  for (const Val item : items) {
    const Val same = equal(wanted, item, evaluation);
    if (same.is_true() || evaluation.is_exhausted()) return same;
    if (same.is(Kind::kUnknown)) result = same;
  }
  return result;
}

}  // namespace usher::cel
