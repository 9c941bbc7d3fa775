#include "server/log_line.h"

#include <fmt/compile.h>

#include <array>
#include <chrono>

#include "base/json.h"
#include "base/text.h"

namespace usher::server {
namespace {

constexpr std::size_t kLongestLogValue = 512;

void append_time(std::string& out) {
  const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  const auto today = std::chrono::floor<std::chrono::days>(now);
  const std::chrono::year_month_day date(today);
  const std::chrono::hh_mm_ss time(now - today);
  fmt::format_to(std::back_inserter(out), FMT_COMPILE("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z"), int{date.year()},
                 unsigned{date.month()}, unsigned{date.day()}, time.hours().count(), time.minutes().count(),
                 time.seconds().count(), time.subseconds().count());
}

}  // namespace

LogLine::LogLine(Level level, std::string_view event) {
  constexpr std::array<std::string_view, 3> kLevels{"info", "warning", "error"};
  unclosed_.reserve(1000);
  unclosed_ += R"({"time":")";
  append_time(unclosed_);
  unclosed_ += '"';
  text("level", kLevels[static_cast<std::size_t>(level)]).text("event", event);
}

void LogLine::append_text(std::string& out, std::string_view value) {
  append_json_string(out, shorten(printable(value), kLongestLogValue));
}

std::string& LogLine::add_key(std::string_view key) { return unclosed_.append(",\"").append(key).append("\":"); }

LogLine& LogLine::text(std::string_view key, std::string_view value) {
  if (!value.empty()) append_text(add_key(key), value);
  return *this;
}

LogLine& LogLine::number(std::string_view key, std::uint64_t value) {
  add_key(key) += std::to_string(value);
  return *this;
}

LogLine& LogLine::flag(std::string_view key, bool value) {
  add_key(key) += value ? "true" : "false";
  return *this;
}

LogLine& LogLine::texts(std::string_view key, std::span<const std::string_view> values) {
  if (values.empty()) return *this;
  add_key(key) += '[';
  for (const std::string_view value : values) {
    append_text(unclosed_, value);
    unclosed_ += ',';
  }
  unclosed_.back() = ']';
  return *this;
}

LogLine& LogLine::json(std::string_view key, std::string_view array) {
  add_key(key) += array;
  return *this;
}

}  // namespace usher::server
