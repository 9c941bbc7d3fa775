#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cel/val.h"

namespace usher::cel {

// Timestamps span the years 1 to 9999.
inline constexpr std::int64_t kFirstSecond = -62'135'596'800;
inline constexpr std::int64_t kLastSecond = 253'402'300'799;

// From RFC 3339's notation, or an error.
Val parse_timestamp(std::string_view text);
std::string timestamp_text(Val timestamp);
std::string duration_text(Val duration);

// The seconds by which a zone such as "Europe/Oslo" or "+02:00" is ahead of UTC at that time, as an int. It is unknown
// for a zone that this machine lacks.
Val zone_offset(std::string_view zone, std::int64_t seconds);

}  // namespace usher::cel
