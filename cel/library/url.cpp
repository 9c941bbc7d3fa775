#include <fmt/format.h>
#include <re2/re2.h>

#include <charconv>
#include <map>
#include <optional>
#include <string>

#include "cel/library/functions.h"
#include "cel/unicode.h"

namespace usher::cel {
namespace {

struct Url {
  std::string scheme;
  std::string host;  // with its port
  std::string path;
  std::string query;
};

// Nothing if a percent sign is not followed by two hexadecimal digits.
std::optional<std::string> unescaped(std::string_view text, char plus_means) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned code = static_cast<unsigned char>(text[at] == '+' ? plus_means : text[at]);
    if (text[at] == '%') {
      const char* digits = text.data() + at + 1;
      if (at + 2 >= text.size() || std::from_chars(digits, digits + 2, code, 16).ptr != digits + 2) return std::nullopt;
      at += 2;
    }
    plain += static_cast<char>(code);
  }
  return plain;
}

// As Go reads it. A URL has a scheme, or is an absolute path.
std::optional<Url> parse_url(std::string_view text) {
  static const RE2 kParts(
      R"((?:([A-Za-z][A-Za-z\d+.-]*):)?(?://(?:[\w.:~!$&'()*+,;=%@-]*@)?([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#.*)?)");
  static const RE2 kHost(
      R"((\[[\w.:%-]*\]|[\w.~!$&'()*+,;=:<>"\x{80}-\x{10FFFF}-]*:|[\w.~!$&'()*+,;=<>"\x{80}-\x{10FFFF}-]*)(:?\d*))");
  Url url;
  const auto is_control = [](char c) { return (c >= 0 && c < ' ') || c == '\x7f'; };
  if (std::ranges::any_of(text, is_control) ||
      !RE2::FullMatch(text, kParts, &url.scheme, &url.host, &url.path, &url.query))
    return std::nullopt;
  if (url.scheme.empty() && !text.starts_with('/') && text != "*") return std::nullopt;
  if (!url.scheme.empty() && !url.path.starts_with('/')) url.path.clear();
  if (!RE2::FullMatch(url.host, kHost) || !unescaped(url.path, '+')) return std::nullopt;
  url.scheme = lower(url.scheme);
  return url;
}

Val url_of(const Call& call) {
  call.evaluation.spend(50 + call[0].size());
  return parse_url(call.text(0)) ? Val::textual(Kind::kUrl, call.text(0))
                                 : Val::error("URL parse error during conversion from string");
}

std::size_t port_colon(const Url& url) {
  return url.host.ends_with(']') ? url.host.size() : std::min(url.host.rfind(':'), url.host.size());
}

std::string scheme_of(const Url& url) { return url.scheme; }

std::string host_of(const Url& url) { return url.host; }

std::string hostname_of(const Url& url) {
  const std::string name = url.host.substr(0, port_colon(url));
  return name.starts_with('[') ? name.substr(1, name.size() - 2) : name;
}

std::string port_of(const Url& url) { return url.host.substr(std::min(port_colon(url) + 1, url.host.size())); }

std::string escaped_path_of(const Url& url) {
  const auto is_in = [](char c, std::string_view marks) {
    return is_letter_or_digit(c) || marks.find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(url.path, [&](char c) { return is_in(c, "-_.~$&+,/:;=@!'()*[]%"); })) return url.path;
  std::string escaped;
  for (const char c : unescaped(url.path, '+').value_or("")) {
    escaped += is_in(c, "-_.~$&+,/:;=@") ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return escaped;
}

Url url_in(const Call& call) {
  call.evaluation.spend(50 + call[0].size());
  return parse_url(call.text(0)).value_or(Url());
}

template <std::string (*kPart)(const Url&)>
Val part_of_url(const Call& call) {
  return call.evaluation.string(kPart(url_in(call)));
}

Val query_of(const Call& call) {
  const Url url = url_in(call);
  std::map<std::string, std::vector<Val>> values;
  for (const std::string_view pair : split(url.query, '&')) {
    const std::size_t equals = std::min(pair.find('='), pair.size());
    const auto key = unescaped(pair.substr(0, equals), ' ');
    const auto value = unescaped(pair.substr(std::min(equals + 1, pair.size())), ' ');
    if (pair.empty() || pair.find(';') != std::string_view::npos || !key || !value) continue;
    if (!is_utf8(*key) || !is_utf8(*value)) return Val::unknown();
    values[*key].push_back(call.evaluation.string(*value));
  }
  const std::span<Entry> entries = call.evaluation.allocate<Entry>(values.size());
  std::ranges::transform(values, entries.begin(), [&](const auto& entry) {
    return Entry{call.evaluation.string(entry.first), call.evaluation.list(entry.second)};
  });
  return Val::map(entries);
}

}  // namespace

bool is_url(std::string_view text) { return parse_url(text).has_value(); }

std::span<const Function> url_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {"url", {kString}, kUrl, url_of},
      {"isURL", {kString}, kBool, [](const Call& call) { return succeeded(url_of(call)); }},
      {".getScheme", {kUrl}, kString, part_of_url<scheme_of>},
      {".getHost", {kUrl}, kString, part_of_url<host_of>},
      {".getHostname", {kUrl}, kString, part_of_url<hostname_of>},
      {".getPort", {kUrl}, kString, part_of_url<port_of>},
      {".getEscapedPath", {kUrl}, kString, part_of_url<escaped_path_of>},
      {".getQuery", {kUrl}, kMap, query_of},
  };
  return kTable;
}

}  // namespace usher::cel
