// The manifests that a policy holds as examples of its house rules.
#include <algorithm>
#include <utility>

#include "base/json.h"
#include "document/layout.h"
#include "document/scalar.h"
#include "policy/load_house_rules.h"

namespace usher::policy {
namespace {

void add_setting(Document& data, Value* parent, std::string_view key, const Setting& setting) {
  if (setting.shape == Setting::Shape::kScalar) {
    const document::Scalar scalar = setting.plain ? document::resolve_plain(setting.scalar) : document::Scalar();
    const bool is_string = scalar.type == Type::kString || scalar.type == Type::kAbsent;
    data.add(parent, key, is_string ? Type::kString : scalar.type, data.keep(is_string ? setting.scalar : scalar.json));
    return;
  }
  const bool is_map = setting.shape == Setting::Shape::kMap;
  Value& node = data.add(parent, key, !setting.given() ? Type::kNull : is_map ? Type::kObject : Type::kArray);
  for (const Setting& child : setting.children) add_setting(data, &node, is_map ? data.keep(child.key) : "", child);
}

// `lead` stands before the value's first line, and `indent` before the others.
void add_yaml_lines(std::vector<std::string>& lines, const Value& value, std::string lead, const std::string& indent) {
  if (value.size() == 0) {
    lines.push_back(lead + (value.is_string() && document::needs_no_quotes(value.text()) ? std::string(value.text())
                                                                                         : to_json(value)));
  }
  for (const Value& item : value.items())
    add_yaml_lines(lines, item, std::exchange(lead, indent) + "- ", indent + "  ");
  for (const Value& member : value.members()) {
    const std::string start = std::exchange(lead, indent) + std::string(member.key()) + ':';
    if (member.size() > 0) lines.push_back(start);
    add_yaml_lines(lines, member, member.size() > 0 ? indent + "  " : start + ' ', indent + "  ");
  }
}

}  // namespace

Document to_data(const Setting& setting) {
  Document data;
  add_setting(data, nullptr, {}, setting);
  return data;
}

std::string example_diff(const Value& failing, const Value& passing) {
  std::vector<std::string> bad;
  std::vector<std::string> good;
  if (failing.exists()) add_yaml_lines(bad, failing, {}, {});
  if (passing.exists()) add_yaml_lines(good, passing, {}, {});
  const auto [bad_start, good_start] = std::ranges::mismatch(bad, good);
  const auto [bad_end, good_end] =
      std::mismatch(bad.rbegin(), std::reverse_iterator(bad_start), good.rbegin(), std::reverse_iterator(good_start));
  std::string diff;
  const auto add = [&](char mark, auto first, auto last) {
    for (; first != last; ++first) diff += (diff.empty() ? "\n" : "") + (mark + printable(*first)) + '\n';
  };
  add(' ', bad.begin(), bad_start);
  add('-', bad_start, bad_end.base());
  add('+', good_start, good_end.base());
  add(' ', bad_end.base(), bad.end());
  return diff;
}

}  // namespace usher::policy
