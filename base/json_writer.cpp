#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/json.h"

namespace usher {
namespace {

constexpr auto kNeedsEscape = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte)
    table[byte] = byte < 0x20 || byte == '"' || byte == '\\' || byte == 0x7f;
  return table;
}();

void append_json(std::string& out, const Value& node) {
  if (node.is_string()) {
    append_json_string(out, node.text());
  } else if (node.is_array() || node.is_object()) {
    out += node.is_array() ? '[' : '{';
    for (const Value& child : node.is_array() ? node.items() : node.members()) {
      if (child.index() > 0) out += ',';
      if (node.is_object()) {
        append_json_string(out, child.key());
        out += ':';
      }
      append_json(out, child);
    }
    out += node.is_array() ? ']' : '}';
  } else {
    out += node.is_set() ? node.text() : "null";
  }
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  for (;;) {
    const auto* special =
        std::find_if(text.begin(), text.end(), [](char c) { return kNeedsEscape[static_cast<unsigned char>(c)]; });
    const auto plain = static_cast<std::size_t>(special - text.begin());
    out += text.substr(0, plain);
    if (special == text.end()) break;
    const auto byte = static_cast<unsigned char>(*special);
    text.remove_prefix(plain + 1);
    switch (byte) {
      case '"': out += "\\\""; break;
      case '\\': out += "\\\\"; break;
      case '\n': out += "\\n"; break;
      default: out += fmt::format("\\u{:04x}", byte);
    }
  }
  out += '"';
}

std::string to_json(const Value& node) {
  std::string out;
  append_json(out, node);
  return out;
}

}  // namespace usher
