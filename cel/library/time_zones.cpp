#include <re2/re2.h>

#include <fstream>
#include <sstream>

#include "cel/library/time.h"

namespace usher::cel {
namespace {

// Reads the first block of a TZif file (RFC 8536), which covers the years up to 2037.
Val offset_in_zone_file(std::string_view file, std::int64_t seconds) {
  constexpr std::size_t kHeader = 44;
  const auto number_at = [&](std::size_t at) {
    std::uint32_t number = 0;
    for (const char byte : file.substr(at, 4)) number = (number << 8U) | static_cast<unsigned char>(byte);
    return static_cast<std::int32_t>(number);
  };
  if (file.size() < kHeader || !file.starts_with("TZif") || seconds != static_cast<std::int32_t>(seconds))
    return Val::unknown();
  const std::size_t changes = static_cast<std::uint32_t>(number_at(32));
  const std::size_t types = kHeader + (5 * changes);
  // A "slim" file leaves this block empty.
  if (changes == 0 || types > file.size()) return Val::unknown();
  std::size_t type = 0;
  for (std::size_t i = 0; i < changes && number_at(kHeader + (4 * i)) <= seconds; ++i) {
    type = static_cast<unsigned char>(file[kHeader + (4 * changes) + i]);
  }
  return types + (6 * type) < file.size() ? Val::integer(number_at(types + (6 * type))) : Val::unknown();
}

}  // namespace

Val zone_offset(std::string_view zone, std::int64_t seconds) {
  static const RE2 kFixed(R"([+-]?(\d\d?):(\d\d?))");
  static const RE2 kName(R"([A-Za-z][\w+-]*(/[\w+-]+)*)");
  if (zone.empty() || zone == "UTC") return Val::integer(0);
  if (std::int64_t hours = 0, minutes = 0; RE2::FullMatch(zone, kFixed, &hours, &minutes)) {
    return Val::integer((zone.starts_with('-') ? -60 : 60) * ((hours * 60) + minutes));
  }
  if (!RE2::FullMatch(zone, kName)) return Val::error("unknown time zone");
  std::ostringstream file;
  file << std::ifstream("/usr/share/zoneinfo/" + std::string(zone), std::ios::binary).rdbuf();
  return offset_in_zone_file(file.view(), seconds);
}

}  // namespace usher::cel
