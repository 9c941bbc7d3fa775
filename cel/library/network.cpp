#include "cel/library/network.h"

#include <arpa/inet.h>

#include <cstring>

#include "cel/library/functions.h"

// An IP address is held as its 4 or 16 bytes. A CIDR has one more, the length of its prefix.
namespace usher::cel {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kMappedPrefix = "\0\0\0\0\0\0\0\0\0\0\xff\xff"sv;

std::string_view bytes_of(Val address) { return address.text().substr(0, address.size() / 4 * 4); }

unsigned prefix_length_of(Val cidr) { return static_cast<unsigned char>(cidr.text().back()); }

Val parse_ip(std::string_view text, Evaluation& evaluation) {
  const bool is_v6 = text.find(':') != std::string_view::npos;
  std::string bytes(is_v6 ? 16 : 4, '\0');
  const bool is_valid = text.find('\0') == std::string_view::npos &&
                        inet_pton(is_v6 ? AF_INET6 : AF_INET, std::string(text).c_str(), bytes.data()) == 1;
  if (!is_valid || bytes.starts_with(kMappedPrefix))
    return evaluation.error(quote(text) + " is no IP address that Kubernetes accepts");
  return Val::textual(Kind::kIp, evaluation.keep(bytes));
}

Val parse_cidr(std::string_view text, Evaluation& evaluation) {
  const std::size_t slash = text.rfind('/');
  const Val address = parse_ip(text.substr(0, slash), evaluation);
  const std::string_view digits = slash == std::string_view::npos ? "" : text.substr(slash + 1);
  const std::int64_t length = parse_integer(digits).value_or(-1);
  if (!address.is_value() || length < 0 || length > static_cast<std::int64_t>(8 * address.size()) ||
      std::to_string(length) != digits) {
    return evaluation.error(quote(text) + " is no CIDR that Kubernetes accepts");
  }
  return Val::textual(Kind::kCidr, evaluation.keep(std::string(address.text()) + static_cast<char>(length)));
}

std::string masked_bytes(Val address, unsigned length) {
  std::string bytes(bytes_of(address));
  for (char& byte : bytes) {
    const unsigned kept = std::min(length, 8U);
    byte = static_cast<char>(static_cast<unsigned char>(byte) & (0xFF00U >> kept));
    length -= kept;
  }
  return bytes;
}

Val masked_cidr(const Call& call) {
  return Val::textual(Kind::kCidr,
                      call.evaluation.keep(masked_bytes(call[0], prefix_length_of(call[0])) + call.text(0).back()));
}

template <Val (*kParse)(std::string_view, Evaluation&)>
Val cidr_contains(const Call& call) {
  const Val inner = call[1].is(Kind::kString) ? kParse(call.text(1), call.evaluation) : call[1];
  if (!inner.is_value()) return inner;
  const unsigned length = prefix_length_of(call[0]);
  if (inner.is(Kind::kCidr) && prefix_length_of(inner) < length) return Val::boolean(false);
  return Val::boolean(masked_bytes(call[0], length) == masked_bytes(inner, length));
}

Val is_canonical_ip(const Call& call) {
  const Val address = parse_ip(call.text(0), call.evaluation);
  return address.is_value() ? Val::boolean(address_text(address) == call.text(0)) : address;
}

// The first 32 bits.
std::uint32_t start_of(Val ip) {
  std::uint32_t start = 0;
  std::memcpy(&start, ip.text().data(), sizeof start);
  return ntohl(start);
}

bool is_v4(Val ip) { return ip.size() == 4; }

bool is_unspecified(Val ip) { return ip.text().find_first_not_of('\0') == std::string_view::npos; }

bool is_loopback(Val ip) {
  return is_v4(ip) ? start_of(ip) >> 24U == 127 : ip.text().find_first_not_of('\0') == 15 && ip.text().back() == 1;
}

bool is_link_local_unicast(Val ip) {
  return is_v4(ip) ? start_of(ip) >> 16U == 0xA9FE : (start_of(ip) >> 16U & 0xFFC0U) == 0xFE80;
}

bool is_link_local_multicast(Val ip) {
  return is_v4(ip) ? start_of(ip) >> 8U == 0xE00000 : (start_of(ip) >> 16U & 0xFF0FU) == 0xFF02;
}

bool is_global_unicast(Val ip) {
  const bool is_for_many =
      is_v4(ip) ? start_of(ip) >> 28U == 0xE || start_of(ip) == 0xFFFFFFFF : start_of(ip) >> 24U == 0xFF;
  return !is_for_many && !is_unspecified(ip) && !is_loopback(ip) && !is_link_local_unicast(ip);
}

template <bool (*kTest)(Val)>
Val test_ip(const Call& call) {
  return Val::boolean(kTest(call[0]));
}

Val ip_of(const Call& call) { return parse_ip(call.text(0), call.evaluation); }

Val cidr_of(const Call& call) { return parse_cidr(call.text(0), call.evaluation); }

}  // namespace

std::string address_text(Val address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(bytes_of(address).size() == 4 ? AF_INET : AF_INET6, address.text().data(), text.data(), text.size());
  return text.data() + (address.is(Kind::kCidr) ? "/" + std::to_string(prefix_length_of(address)) : "");
}

std::span<const Function> network_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {"ip", {kString}, kIp, ip_of},
      {"isIP", {kString}, kBool, [](const Call& call) { return succeeded(ip_of(call)); }},
      {"ip.isCanonical", {kString}, kBool, is_canonical_ip},
      {".family", {kIp}, kInt, [](const Call& call) { return Val::integer(is_v4(call[0]) ? 4 : 6); }},
      {".isUnspecified", {kIp}, kBool, test_ip<is_unspecified>},
      {".isLoopback", {kIp}, kBool, test_ip<is_loopback>},
      {".isLinkLocalUnicast", {kIp}, kBool, test_ip<is_link_local_unicast>},
      {".isLinkLocalMulticast", {kIp}, kBool, test_ip<is_link_local_multicast>},
      {".isGlobalUnicast", {kIp}, kBool, test_ip<is_global_unicast>},
      {"cidr", {kString}, kCidr, cidr_of},
      {"isCIDR", {kString}, kBool, [](const Call& call) { return succeeded(cidr_of(call)); }},
      {".containsIP", {kCidr, kIp}, kBool, cidr_contains<parse_ip>},
      {".containsIP", {kCidr, kString}, kBool, cidr_contains<parse_ip>},
      {".containsCIDR", {kCidr, kCidr}, kBool, cidr_contains<parse_cidr>},
      {".containsCIDR", {kCidr, kString}, kBool, cidr_contains<parse_cidr>},
      {".ip", {kCidr}, kIp, [](const Call& call) { return Val::textual(kIp, bytes_of(call[0])); }},
      {".prefixLength", {kCidr}, kInt, [](const Call& call) { return Val::integer(prefix_length_of(call[0])); }},
      {".masked", {kCidr}, kCidr, masked_cidr},
  };
  return kTable;
}

}  // namespace usher::cel
