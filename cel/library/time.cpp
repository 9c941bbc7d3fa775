#include "cel/library/time.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <charconv>
#include <chrono>

#include "cel/library/functions.h"
#include "cel/library/quantity.h"

namespace usher::cel {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t kSecond = 1'000'000'000;

Wide nanoseconds_since_1970(Val timestamp) { return (Wide{timestamp.as_int()} * kSecond) + timestamp.nanoseconds(); }

Val timestamp_at(Wide nanoseconds, std::int16_t zone_minutes) {
  const Wide fraction = ((nanoseconds % kSecond) + kSecond) % kSecond;
  const Wide seconds = (nanoseconds - fraction) / kSecond;
  if (seconds < kFirstSecond || seconds > kLastSecond) return Val::error("timestamp overflow");
  return Val::timestamp(static_cast<std::int64_t>(seconds), static_cast<std::uint32_t>(fraction), zone_minutes);
}

Val duration_of(Wide nanoseconds) {
  const auto fitted = static_cast<std::int64_t>(nanoseconds);
  return fitted == nanoseconds ? Val::duration(fitted) : Val::error("integer overflow");
}

Val shifted(Val timestamp, Wide by) {
  return timestamp_at(nanoseconds_since_1970(timestamp) + by, timestamp.zone_minutes());
}

// "DIGITS" after a decimal point, as a number of nanoseconds in `unit`.
Wide fraction_of(std::string_view digits, std::int64_t unit) {
  Wide value = 0;
  Wide scale = 1;
  for (const char digit : digits.substr(0, 18)) {
    value = (value * 10) + (digit - '0');
    scale *= 10;
  }
  return value * unit / scale;
}

// Go's notation, as in "1h30m" or "-1.5s".
Val parse_duration(const Call& call) {
  constexpr std::pair<std::string_view, std::int64_t> kUnits[] = {
      {"ns", 1},         {"us", 1000},   {"\u00b5s", 1000},   {"\u03bcs", 1000},
      {"ms", 1'000'000}, {"s", kSecond}, {"m", 60 * kSecond}, {"h", 3600 * kSecond}};
  static const RE2 kPart(R"((\d*)(?:\.(\d*))?([^\d.]+))");
  const Val invalid = Val::error("type conversion error from 'string' to 'google.protobuf.Duration'");
  const bool is_negative = call.text(0).starts_with('-');
  re2::StringPiece rest = call.text(0).substr(is_negative || call.text(0).starts_with('+') ? 1 : 0);
  if (rest == "0") return Val::duration(0);
  Wide total = 0;
  do {
    std::string whole;
    std::string fraction;
    std::string unit;
    if (!call.evaluation.spend(20)) return Val::unknown();
    if (!RE2::Consume(&rest, kPart, &whole, &fraction, &unit) || (whole.empty() && fraction.empty())) return invalid;
    const auto* found = std::ranges::find_if(kUnits, [&](const auto& one) { return one.first == unit; });
    const auto count = parse_integer("0" + whole);
    if (found == std::end(kUnits) || !count) return invalid;
    total += (Wide{*count} * found->second) + fraction_of(fraction, found->second);
  } while (!rest.empty());
  return duration_of(is_negative ? -total : total);
}

struct CivilTime {
  explicit CivilTime(std::int64_t seconds)
      : day(chrono::floor<chrono::days>(chrono::sys_seconds(chrono::seconds(seconds)))),
        date(day),
        clock(chrono::seconds(seconds) - day.time_since_epoch()) {}

  chrono::sys_days day;
  chrono::year_month_day date;
  chrono::hh_mm_ss<chrono::seconds> clock;
};

enum class Part {
  kYear,
  kMonth,
  kDayOfYear,
  kDayOfMonth,
  kDate,
  kDayOfWeek,
  kHours,
  kMinutes,
  kSeconds,
  kMilliseconds
};

std::int64_t part_of_time(Part part, const CivilTime& time, std::uint32_t nanoseconds) {
  switch (part) {
    case Part::kYear: return static_cast<int>(time.date.year());
    case Part::kMonth: return static_cast<unsigned>(time.date.month()) - 1;
    case Part::kDayOfYear: return (time.day - chrono::sys_days(time.date.year() / 1 / 1)).count();
    case Part::kDayOfMonth: return static_cast<unsigned>(time.date.day()) - 1;
    case Part::kDate: return static_cast<unsigned>(time.date.day());
    case Part::kDayOfWeek: return chrono::weekday(time.day).c_encoding();
    case Part::kHours: return time.clock.hours().count();
    case Part::kMinutes: return time.clock.minutes().count();
    case Part::kSeconds: return time.clock.seconds().count();
    default: return nanoseconds / 1'000'000;
  }
}

template <Part kPart>
Val get_part(const Call& call) {
  const Val offset = call.count == 2 ? zone_offset(call.text(1), call[0].as_int()) : Val::integer(0);
  call.evaluation.spend(call.count == 2 ? 200 : 0);
  if (!offset.is_value()) return offset;
  return Val::integer(part_of_time(kPart, CivilTime(call[0].as_int() + offset.as_int()), call[0].nanoseconds()));
}

template <std::int64_t kUnit>
Val count_units(const Call& call) {
  return Val::integer(call[0].as_int() / kUnit);
}

Val time_between(const Call& call) {
  return duration_of(nanoseconds_since_1970(call[0]) - nanoseconds_since_1970(call[1]));
}

}  // namespace

Val parse_timestamp(std::string_view text) {
  static const RE2 kNotation(
      R"((\d{4})-(\d\d)-(\d\d)T([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:[.,](\d+))?(Z|[+-](?:[01]\d|2[0-4]):[0-5]\d))");
  int year = 0, month = 0, day = 0, hours = 0, minutes = 0, seconds = 0;
  std::string fraction;
  std::string zone;
  const bool is_written_well =
      RE2::FullMatch(text, kNotation, &year, &month, &day, &hours, &minutes, &seconds, &fraction, &zone);
  const chrono::year_month_day date = chrono::year(year) / month / day;
  if (!is_written_well || !date.ok())
    return Val::error("type conversion error from 'string' to 'google.protobuf.Timestamp'");
  const std::int64_t offset = zone == "Z" ? 0 : zone_offset(zone, 0).as_int();
  const chrono::sys_seconds time =
      chrono::sys_days(date) + chrono::hours(hours) + chrono::minutes(minutes) + chrono::seconds(seconds - offset);
  return timestamp_at((Wide{time.time_since_epoch().count()} * kSecond) + fraction_of(fraction, kSecond),
                      static_cast<std::int16_t>(offset / 60));
}

std::string timestamp_text(Val timestamp) {
  const int zone = timestamp.zone_minutes();
  const CivilTime time(timestamp.as_int() + (std::int64_t{zone} * 60));
  std::string fraction = fmt::format(".{:09}", timestamp.nanoseconds());
  fraction.erase(fraction.find_last_not_of("0.") + 1);
  return fmt::format(
      "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}{}", static_cast<int>(time.date.year()),
      static_cast<unsigned>(time.date.month()), static_cast<unsigned>(time.date.day()), time.clock.hours().count(),
      time.clock.minutes().count(), time.clock.seconds().count(), fraction,
      zone == 0 ? "Z" : fmt::format("{}{:02}:{:02}", zone < 0 ? '-' : '+', std::abs(zone) / 60, std::abs(zone) % 60));
}

std::string duration_text(Val duration) {
  const auto [whole, fraction] = std::lldiv(duration.as_int(), kSecond);
  const double seconds = static_cast<double>(whole) + (static_cast<double>(fraction) / 1e9);
  std::array<char, 40> text{};
  return std::string(text.data(),
                     std::to_chars(text.data(), text.data() + text.size(), seconds, std::chars_format::fixed).ptr) +
         "s";
}

std::span<const Function> time_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {"timestamp", {kString}, kTimestamp, [](const Call& call) { return parse_timestamp(call.text(0)); }},
      {"timestamp",
       {kInt},
       kTimestamp,
       [](const Call& call) { return timestamp_at(Wide{call[0].as_int()} * kSecond, 0); }},
      {"duration", {kString}, kDuration, parse_duration},
      {"+", {kTimestamp, kDuration}, kTimestamp, [](const Call& call) { return shifted(call[0], call[1].as_int()); }},
      {"+", {kDuration, kTimestamp}, kTimestamp, [](const Call& call) { return shifted(call[1], call[0].as_int()); }},
      {"-",
       {kTimestamp, kDuration},
       kTimestamp,
       [](const Call& call) { return shifted(call[0], -Wide{call[1].as_int()}); }},
      {"-", {kTimestamp, kTimestamp}, kDuration, time_between},
      {".getFullYear", {kTimestamp}, kInt, get_part<Part::kYear>},
      {".getFullYear", {kTimestamp, kString}, kInt, get_part<Part::kYear>},
      {".getMonth", {kTimestamp}, kInt, get_part<Part::kMonth>},
      {".getMonth", {kTimestamp, kString}, kInt, get_part<Part::kMonth>},
      {".getDayOfYear", {kTimestamp}, kInt, get_part<Part::kDayOfYear>},
      {".getDayOfYear", {kTimestamp, kString}, kInt, get_part<Part::kDayOfYear>},
      {".getDayOfMonth", {kTimestamp}, kInt, get_part<Part::kDayOfMonth>},
      {".getDayOfMonth", {kTimestamp, kString}, kInt, get_part<Part::kDayOfMonth>},
      {".getDate", {kTimestamp}, kInt, get_part<Part::kDate>},
      {".getDate", {kTimestamp, kString}, kInt, get_part<Part::kDate>},
      {".getDayOfWeek", {kTimestamp}, kInt, get_part<Part::kDayOfWeek>},
      {".getDayOfWeek", {kTimestamp, kString}, kInt, get_part<Part::kDayOfWeek>},
      {".getHours", {kTimestamp}, kInt, get_part<Part::kHours>},
      {".getHours", {kTimestamp, kString}, kInt, get_part<Part::kHours>},
      {".getMinutes", {kTimestamp}, kInt, get_part<Part::kMinutes>},
      {".getMinutes", {kTimestamp, kString}, kInt, get_part<Part::kMinutes>},
      {".getSeconds", {kTimestamp}, kInt, get_part<Part::kSeconds>},
      {".getSeconds", {kTimestamp, kString}, kInt, get_part<Part::kSeconds>},
      {".getMilliseconds", {kTimestamp}, kInt, get_part<Part::kMilliseconds>},
      {".getMilliseconds", {kTimestamp, kString}, kInt, get_part<Part::kMilliseconds>},
      {".getHours", {kDuration}, kInt, count_units<3600 * kSecond>},
      {".getMinutes", {kDuration}, kInt, count_units<60 * kSecond>},
      {".getSeconds", {kDuration}, kInt, count_units<kSecond>},
      {".getMilliseconds", {kDuration}, kInt, count_units<1'000'000>},
  };
  return kTable;
}

}  // namespace usher::cel
