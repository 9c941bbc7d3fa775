#include "kube/proxy.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"
#include "kube/base64.h"
#include "kube/error.h"

namespace usher::kube {
namespace {

std::string url_unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const bool escaped = text[at] == '%' && at + 2 < text.size() &&
                         std::from_chars(&text[at + 1], &text[at + 2] + 1, byte, 16).ptr == &text[at + 2] + 1;
    plain += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  return plain;
}

// The 4 or 16 bytes of an IP address. Empty for a host name.
std::string address_bytes(std::string_view text) {
  std::array<char, 16> bytes{};
  if (inet_pton(AF_INET, std::string(text).c_str(), bytes.data()) == 1) return {bytes.data(), 4};
  return {bytes.data(), inet_pton(AF_INET6, std::string(text).c_str(), bytes.data()) == 1 ? bytes.size() : 0};
}

bool is_in_network(std::string_view address, std::string_view network, std::int64_t prefix_bits) {
  if (address.empty() || address.size() != network.size()) return false;
  for (std::size_t at = 0; at < address.size(); ++at, prefix_bits -= 8) {
    const auto differing = static_cast<unsigned char>(address[at] ^ network[at]);
    if (differing >> (8 - std::clamp<std::int64_t>(prefix_bits, 0, 8)) != 0) return false;
  }
  return true;
}

// An entry of NO_PROXY is *, a network, or an address or domain with an optional port.
bool entry_covers(std::string_view entry, const Url& server) {
  const std::string address = address_bytes(server.host);
  if (entry == "*") return true;
  if (const std::size_t slash = entry.find('/'); slash != std::string_view::npos) {
    const auto bits = parse_integer(entry.substr(slash + 1));
    return bits && is_in_network(address, address_bytes(entry.substr(0, slash)), *bits);
  }
  if (const std::size_t colon = entry.rfind(':'); colon != std::string_view::npos && address_bytes(entry).empty()) {
    if (entry.substr(colon + 1) != server.port) return false;
    entry = entry.substr(0, colon);
  }
  if (entry.starts_with('[')) entry = entry.substr(1, entry.size() - 2);
  if (!address.empty()) return address == address_bytes(entry);
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  const std::string host = lower(server.host);
  return entry.starts_with('.') ? host.ends_with(entry) : host == entry || host.ends_with('.' + std::string(entry));
}

}  // namespace

Proxy parse_proxy(std::string_view text) {
  if (text.starts_with("http://")) text.remove_prefix(text.find("//") + 2);
  if (text.find("://") != std::string_view::npos) throw Error("only an http:// proxy is supported");
  Proxy proxy;
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    const std::string_view login = text.substr(0, at);
    const std::string_view missing_colon = login.find(':') == std::string_view::npos ? ":" : "";
    proxy.authorization = "Basic " + encode_base64(url_unescaped(login).append(missing_colon));
    text.remove_prefix(at + 1);
  }
  proxy.url = Url::parse("http://" + std::string(text));
  return proxy;
}

std::optional<Proxy> proxy_for(const Url& server, const ConfigSources& sources) {
  const std::string& named = server.tls ? sources.https_proxy : sources.http_proxy;
  if (named.empty() || server.is_loopback()) return std::nullopt;
  const std::string exceptions = lower(sources.no_proxy);
  for (const std::string_view entry : split(exceptions, ',')) {
    if (!trim(entry).empty() && entry_covers(trim(entry), server)) return std::nullopt;
  }
  try {
    return parse_proxy(named);
  } catch (const Error& error) {
    throw Error((server.tls ? "HTTPS_PROXY: " : "HTTP_PROXY: ") + std::string(error.what()));
  }
}

}  // namespace usher::kube
