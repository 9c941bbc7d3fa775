#include "validators/pod/validation/validation.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace usher::validators {

void Validation::forbid(const Value& field, std::string message) const {
  refuse(field, std::move(message));
  report.remove(field);
}

FieldPath Validation::demand(const Value& map, std::string_view key, std::string message, std::string hint) const {
  FieldPath path = subject.workload.path_of(map).child(key);
  report.error(path, std::move(message), std::move(hint)).is_about_omission = true;
  return path;
}

void Validation::one_of(const Value& map, std::string_view noun, std::initializer_list<std::string_view> keys) const {
  const Value* first = nullptr;
  for (const Value& member : map.members()) {
    if (!member.is_set() || !contains(keys, member.key())) continue;
    if (first != nullptr)
      return forbid(member,
                    fmt::format("{} has both {} and {}, and may have only one", noun, first->key(), member.key()));
    first = &member;
  }
  // An unknown key may be the one that is missing, misspelt or newer than usher.
  const auto is_unknown = [&](const auto& mismatch) {
    return mismatch.value->parent() == &map && mismatch.kind == schema::Mismatch::Kind::kUnknownField;
  };
  if (first != nullptr || std::ranges::any_of(subject.mismatches(), is_unknown)) return;
  refuse(map, fmt::format("{} needs one of: {}", noun, fmt::join(keys, ", ")), "add one, or check the indentation")
      .is_about_omission = true;
}

void Validation::unique(std::initializer_list<const Value*> lists, std::string_view key, std::string_view noun) const {
  for (const Value* repeat : repeated_values(lists, key)) {
    const Value& field = *repeat;
    refuse(field, fmt::format("two {}s have the {} {}", noun, key, quote(field.text())));
    report.write(field, fmt::format("{}-2", field.text()));
    report.remedy(fmt::format("remove the second {}", noun)).remove(*field.parent());
  }
}

bool Validation::refers_to(const Value& name, std::span<const std::string_view> declared, std::string_view noun,
                           Severity severity) const {
  if (name.string().empty() || std::ranges::binary_search(declared, name.text())) return true;
  const auto some = declared.first(std::min<std::size_t>(declared.size(), 64));
  report
      .add(severity, name,
           fmt::format("the pod has no {} named {}{}", noun, quote(name.text()),
                       declared.empty() ? "" : "; it has " + list_of(some)),
           {})
      .is_about_omission = true;
  for (const std::string_view near : nearest_names(name.text(), some, 1)) report.write(name, near);
  return false;
}

}  // namespace usher::validators
