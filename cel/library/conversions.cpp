#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

#include "cel/compare.h"
#include "cel/library/functions.h"
#include "cel/library/network.h"
#include "cel/library/time.h"
#include "cel/unicode.h"

namespace usher::cel {
namespace {

constexpr double kTwoToThe63 = 0x1p63;

Val unchanged(const Call& call) { return call[0]; }

Val cannot_convert(const Call& call, Kind to) {
  return call.evaluation.error(
      fmt::format("type conversion error from '{}' to '{}'", name_of(call[0].kind()), name_of(to)));
}

Val double_to_int(const Call& call) {
  const double value = call[0].as_double();
  return std::abs(value) < kTwoToThe63 ? Val::integer(static_cast<std::int64_t>(value))
                                       : Val::error("integer overflow");
}

Val double_to_uint(const Call& call) {
  const double value = call[0].as_double();
  const bool fits = value >= 0 && value < 2 * kTwoToThe63;
  return fits ? Val::unsigned_integer(static_cast<std::uint64_t>(value)) : Val::error("unsigned integer overflow");
}

Val change_signedness(const Call& call) {
  if (call[0].as_int() < 0) return Val::error("integer overflow");
  return call[0].is(Kind::kInt) ? Val::unsigned_integer(call[0].as_uint()) : Val::integer(call[0].as_int());
}

Val string_to_int(const Call& call) {
  const auto value = parse_integer(call.text(0));
  return value ? Val::integer(*value) : cannot_convert(call, Kind::kInt);
}

Val string_to_uint(const Call& call) {
  std::uint64_t value = 0;
  const char* end = call.text(0).data() + call[0].size();
  const auto [stop, error] = std::from_chars(call.text(0).data(), end, value);
  return error == std::errc() && stop == end ? Val::unsigned_integer(value) : cannot_convert(call, Kind::kUint);
}

Val string_to_double(const Call& call) {
  std::string_view text = call.text(0);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size() ? Val::real(value)
                                                                   : cannot_convert(call, Kind::kDouble);
}

Val string_to_bool(const Call& call) {
  constexpr std::string_view kTrue[] = {"1", "t", "T", "true", "TRUE", "True"};
  constexpr std::string_view kFalse[] = {"0", "f", "F", "false", "FALSE", "False"};
  if (contains(kTrue, call.text(0))) return Val::boolean(true);
  return contains(kFalse, call.text(0)) ? Val::boolean(false) : cannot_convert(call, Kind::kBool);
}

Val any_to_double(const Call& call) { return Val::real(as_real(call[0])); }

// As Go's %g writes it: with the fewest digits that tell the number apart.
std::string shortest_text(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "+Inf" : "-Inf";
  const bool is_plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e6);
  std::array<char, 32> text{};
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

}  // namespace

Val to_text(Val value, Evaluation& evaluation) {
  switch (value.kind()) {
    case Kind::kString: return value;
    case Kind::kBool: return Val::string(value.is_true() ? "true" : "false");
    case Kind::kInt: return evaluation.string(std::to_string(value.as_int()));
    case Kind::kUint: return evaluation.string(std::to_string(value.as_uint()));
    case Kind::kDouble: return evaluation.string(shortest_text(value.as_double()));
    case Kind::kBytes: return is_utf8(value.text()) ? Val::string(value.text()) : Val::error("invalid UTF-8 in bytes");
    case Kind::kTimestamp: return evaluation.string(timestamp_text(value));
    case Kind::kDuration: return evaluation.string(duration_text(value));
    case Kind::kIp:
    case Kind::kCidr: return evaluation.string(address_text(value));
    default: return Val::error("no such overload");
  }
}

std::span<const Function> conversion_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {"dyn", {kAny}, kAny, unchanged, true},
      {"type", {kAny}, kType, [](const Call& call) { return Val::textual(kType, name_of(call[0].kind())); }, true},
      {"int", {kInt}, kInt, unchanged},
      {"int", {kUint}, kInt, change_signedness},
      {"int", {kDouble}, kInt, double_to_int},
      {"int", {kString}, kInt, string_to_int},
      {"int", {kTimestamp}, kInt, [](const Call& call) { return Val::integer(call[0].as_int()); }},
      {"int", {kDuration}, kInt, [](const Call& call) { return Val::integer(call[0].as_int()); }},
      {"uint", {kUint}, kUint, unchanged},
      {"uint", {kInt}, kUint, change_signedness},
      {"uint", {kDouble}, kUint, double_to_uint},
      {"uint", {kString}, kUint, string_to_uint},
      {"double", {kDouble}, kDouble, unchanged},
      {"double", {kInt}, kDouble, any_to_double},
      {"double", {kUint}, kDouble, any_to_double},
      {"double", {kString}, kDouble, string_to_double},
      {"bool", {kBool}, kBool, unchanged},
      {"bool", {kString}, kBool, string_to_bool},
      {"bytes", {kBytes}, kBytes, unchanged},
      {"bytes", {kString}, kBytes, [](const Call& call) { return Val::textual(kBytes, call.text(0)); }},
      {"string", {kAny}, kString, [](const Call& call) { return to_text(call[0], call.evaluation); }},
      {"timestamp", {kTimestamp}, kTimestamp, unchanged},
      {"duration", {kDuration}, kDuration, unchanged},
  };
  return kTable;
}

}  // namespace usher::cel
