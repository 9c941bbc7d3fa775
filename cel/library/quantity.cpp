#include "cel/library/quantity.h"

#include <fmt/format.h>

#include <limits>

#include "cel/library/functions.h"

namespace usher::cel {
namespace {

constexpr Wide kLargestNanos = Wide{1} << 123U;
constexpr Wide kLargestInt = std::numeric_limits<std::int64_t>::max();
constexpr std::string_view kDecimalPrefixes = "num kMGTPE";
constexpr std::string_view kBinaryPrefixes = "KMGTPE";

// A quantity's text, taken apart.
struct Spelling {
  bool is_negative = false;
  std::string_view whole;  // without leading zeros
  std::string_view fraction;
  std::int64_t tens = 0;
  unsigned twos = 0;
  bool has_exponent = false;
};

std::optional<Spelling> take_apart(std::string_view text) {
  if (text.empty()) return std::nullopt;
  Spelling spelling{.is_negative = text[0] == '-'};
  const auto take_between = [&](char first, char last) {
    const std::string_view taken(text.begin(),
                                 std::ranges::find_if(text, [&](char c) { return c < first || c > last; }));
    text.remove_prefix(taken.size());
    return taken;
  };
  if (text[0] == '+' || text[0] == '-') text.remove_prefix(1);
  take_between('0', '0');
  spelling.whole = take_between('0', '9');
  if (take_between('.', '.').size() > 1) return std::nullopt;
  spelling.fraction = take_between('0', '9');
  if (text.empty()) return spelling;
  if (text.size() == 1 && text != " " && kDecimalPrefixes.find(text[0]) != std::string_view::npos) {
    spelling.tens = 3 * (static_cast<std::int64_t>(kDecimalPrefixes.find(text[0])) - 3);
  } else if (text.substr(1) == "i" && kBinaryPrefixes.find(text[0]) != std::string_view::npos) {
    spelling.twos = 10 * static_cast<unsigned>(kBinaryPrefixes.find(text[0]) + 1);
  } else if (const auto exponent = parse_integer(text.substr(1)); exponent && (text[0] == 'e' || text[0] == 'E')) {
    spelling.tens = std::clamp<std::int64_t>(*exponent, -100, 100);
    spelling.has_exponent = true;
  } else {
    return std::nullopt;
  }
  return spelling;
}

// Nothing if it is too large or too precise to hold.
std::optional<Amount> amount_in(const Spelling& spelling) {
  const auto decimals = static_cast<std::int64_t>(spelling.fraction.size());
  const auto digits = std::max<std::int64_t>(static_cast<std::int64_t>(spelling.whole.size()), 1) + decimals;
  if (digits + (spelling.twos * 3 / 10) > 36) return std::nullopt;
  Wide nanos = 0;
  for (const std::string_view part : {spelling.whole, spelling.fraction}) {
    for (const char digit : part) nanos = (nanos * 10) + (digit - '0');
  }
  nanos <<= spelling.twos;
  std::int64_t tens = spelling.tens + 9 - decimals;
  for (; tens > 0 && nanos < kLargestNanos; --tens) nanos *= 10;
  for (; tens < 0; ++tens) nanos = (nanos + 9) / 10;
  if (spelling.twos > 0) nanos = std::min(nanos, kLargestInt * Amount::kOne);
  if (nanos >= kLargestNanos) return std::nullopt;
  // Kubernetes holds these in 64 bits, and all others as decimals, which it never calls integers.
  const bool is_integer = spelling.twos > 0 ? decimals == 0 && digits + (spelling.twos * 3 / 10) <= 14
                                            : digits <= 18 && spelling.tens >= decimals;
  return Amount{spelling.is_negative ? -nanos : nanos, is_integer};
}

Wide magnitude_of(Wide number) { return number < 0 ? -number : number; }

const Amount& amount_at(const Call& call, std::size_t place) { return call[place].target<Amount>(); }

bool fits_int(const Amount& amount) {
  return amount.is_integer && magnitude_of(amount.nanos) <= kLargestInt * Amount::kOne;
}

Val amount_as_int(const Call& call) {
  if (!fits_int(amount_at(call, 0))) return Val::error("cannot convert value to integer");
  return Val::integer(static_cast<std::int64_t>(amount_at(call, 0).nanos / Amount::kOne));
}

Val amount_as_double(const Call& call) {
  return Val::real(static_cast<double>(static_cast<long double>(amount_at(call, 0).nanos) / Amount::kOne));
}

Val sign_of(Wide number) { return Val::integer(static_cast<int>(number > 0) - static_cast<int>(number < 0)); }

Wide difference_in(const Call& call) { return amount_at(call, 0).nanos - amount_at(call, 1).nanos; }

template <int kSign>
Val add_amount(const Call& call) {
  const Amount& left = amount_at(call, 0);
  const Amount right = call[1].is(Kind::kInt) ? Amount{Wide{call[1].as_int()} * Amount::kOne} : amount_at(call, 1);
  return make_quantity({left.nanos + (kSign * right.nanos), left.is_integer && right.is_integer}, call.evaluation);
}

}  // namespace

Val make_quantity(std::string_view text, Evaluation& evaluation) {
  const std::optional<Spelling> spelling = take_apart(text);
  if (!spelling) return evaluation.error(quote(text) + " is no quantity");
  const std::optional<Amount> amount = amount_in(*spelling);
  return amount ? make_quantity(*amount, evaluation) : Val::unknown();
}

Val make_quantity(Amount amount, Evaluation& evaluation) {
  if (magnitude_of(amount.nanos) >= kLargestNanos) return Val::unknown();
  return Val::pointing(Kind::kQuantity, &evaluation.make(amount));
}

std::optional<std::string> canonical_quantity(std::string_view text) {
  const std::optional<Spelling> spelling = take_apart(text);
  const std::optional<Amount> amount = spelling ? amount_in(*spelling) : std::nullopt;
  if (!amount || amount->nanos < 0) return std::nullopt;
  Wide number = (amount->nanos + 999'999) / 1'000'000;  // thousandths
  if (number == 0) return "0";
  if (spelling->twos > 0 && number % 1000 == 0 && number >= Wide{1024} * 1000) {
    std::size_t power = 0;
    for (number /= 1000; number % 1024 == 0; number /= 1024) ++power;
    return power == 0 ? fmt::format("{}", number) : fmt::format("{}{}i", number, kBinaryPrefixes[power - 1]);
  }
  int tens = -3;
  for (; number % 1000 == 0 && tens < 18; number /= 1000) tens += 3;
  if (tens == 0) return fmt::format("{}", number);
  if (spelling->has_exponent) return fmt::format("{}e{}", number, tens);
  return fmt::format("{}{}", number, kDecimalPrefixes[static_cast<std::size_t>(tens + 9) / 3]);
}

std::span<const Function> quantity_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {"quantity", {kString}, kQuantity, [](const Call& call) { return make_quantity(call.text(0), call.evaluation); }},
      {"isQuantity",
       {kString},
       kBool,
       [](const Call& call) { return Val::boolean(take_apart(call.text(0)).has_value()); }},
      {"sign", {kQuantity}, kInt, [](const Call& call) { return sign_of(amount_at(call, 0).nanos); }},
      {".compareTo", {kQuantity, kQuantity}, kInt, [](const Call& call) { return sign_of(difference_in(call)); }},
      {".isLessThan",
       {kQuantity, kQuantity},
       kBool,
       [](const Call& call) { return Val::boolean(difference_in(call) < 0); }},
      {".isGreaterThan",
       {kQuantity, kQuantity},
       kBool,
       [](const Call& call) { return Val::boolean(difference_in(call) > 0); }},
      {".isInteger", {kQuantity}, kBool, [](const Call& call) { return Val::boolean(fits_int(amount_at(call, 0))); }},
      {".asInteger", {kQuantity}, kInt, amount_as_int},
      {".asApproximateFloat", {kQuantity}, kDouble, amount_as_double},
      {".add", {kQuantity, kQuantity}, kQuantity, add_amount<1>},
      {".add", {kQuantity, kInt}, kQuantity, add_amount<1>},
      {".sub", {kQuantity, kQuantity}, kQuantity, add_amount<-1>},
      {".sub", {kQuantity, kInt}, kQuantity, add_amount<-1>},
  };
  return kTable;
}

}  // namespace usher::cel
