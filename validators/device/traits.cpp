#include "validators/device/traits.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cel/paths.h"

namespace usher::validators {
namespace {

using Traits = std::vector<const DeviceTrait*>;

Traits traits_of(DeviceSorts sorts, bool capacities) {
  Traits traits;
  for (const DeviceSort* sort : sorts) {
    for (const DeviceTrait& trait : sort->traits) {
      if ((trait.kind == DeviceTrait::Kind::kCapacity) == capacities) traits.push_back(&trait);
    }
  }
  return traits;
}

template <class Part>
std::vector<std::string_view> distinct_parts(const Traits& traits, Part part) {
  std::set<std::string_view> parts;
  for (const DeviceTrait* trait : traits) parts.insert(std::invoke(part, *trait));
  return views_of(parts);
}

Traits named(Traits traits, std::string_view domain, std::string_view name) {
  std::erase_if(traits, [&](const DeviceTrait* trait) {
    return (!domain.empty() && trait->domain() != domain) || (!name.empty() && trait->short_name() != name);
  });
  return traits;
}

// `written` is a part of `text` that stands between marks, such as a name after its dot or a value in its quotes.
void correct(std::string_view text, std::string_view written, std::string_view meant, TraitComparison& comparison) {
  const auto is_in_name = [&](std::size_t at) { return at < text.size() && is_letter_or_digit(text[at]); };
  if (!comparison.corrected.empty() || written.empty()) return;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(written, at)) != std::string_view::npos; at += written.size()) {
    if (is_in_name(at - 1) || is_in_name(at + written.size())) continue;
    comparison.corrected.append(text.substr(done, at - done)).append(meant);
    done = at + written.size();
  }
  comparison.corrected += text.substr(done);
  comparison.change = fmt::format("{} in place of {}", printable(meant), printable(written));
}

std::string describe_absence(std::string_view text, std::string_view domain, std::string_view name, bool is_capacity,
                             DeviceSorts sorts, TraitComparison& comparison) {
  const Traits all = traits_of(sorts, is_capacity);
  const std::string lack =
      fmt::format("none of them has the {} {}", is_capacity ? "capacity" : "attribute", quote(name));
  if (const Traits elsewhere = named(all, {}, name); !elsewhere.empty()) {
    correct(text, domain, elsewhere.front()->domain(), comparison);
    return fmt::format("{} in the domain {}, but in {}", lack, quote(domain), quote(elsewhere.front()->domain()));
  }
  if (!named(traits_of(sorts, !is_capacity), domain, name).empty())
    return fmt::format("{}, which is {}", lack, is_capacity ? "an attribute" : "a capacity");
  const Traits in_domain = named(all, domain, {});
  const std::vector<std::string_view> names =
      in_domain.empty() ? distinct_parts(all, &DeviceTrait::name) : distinct_parts(in_domain, &DeviceTrait::short_name);
  for (const std::string_view near : nearest_names(name, names, 1)) correct(text, name, near, comparison);
  return names.empty() ? lack : fmt::format("{}; they have {}", lack, list_of(names, 12));
}

// A value in quotes that differs from a device's only in case, or is a part of just one. Others may name other
// hardware.
void correct_value(std::string_view text, std::span<const std::string_view> values, TraitComparison& comparison) {
  const auto letters = [](std::string_view value) {
    std::string kept = lower(value);
    std::erase_if(kept, std::not_fn(is_letter_or_digit));
    return kept;
  };
  const std::vector<std::string_view> parts = split(text, text.find('"') != std::string_view::npos ? '"' : '\'');
  for (std::size_t at = 1; at < parts.size(); at += 2) {
    const std::string written = letters(parts[at]);
    std::vector<std::string_view> meant;
    std::ranges::copy_if(values, std::back_inserter(meant), [&](std::string_view value) {
      const std::vector<std::string_view> words = split(value, value.find(' ') != std::string_view::npos ? ' ' : '-');
      return letters(value) == written ||
             std::ranges::any_of(words, [&](auto word) { return letters(word) == written; });
    });
    if (meant.size() == 1 && meant[0] != parts[at]) correct(text, parts[at], meant[0], comparison);
  }
}

}  // namespace

TraitComparison compare_selector(const cel::Program& selector, DeviceSorts sorts) {
  constexpr std::size_t kMostFacts = 3;
  TraitComparison comparison;
  std::vector<std::string> absent;
  std::vector<std::string> present;
  for (const cel::Path& path : cel::paths_read(selector, 0)) {
    if (path.size() == 1 && path[0] == "driver") {
      std::set<std::string_view> drivers;
      for (const DeviceSort* sort : sorts) drivers.insert(sort->driver);
      present.push_back("their driver is " + list_of(views_of(drivers)));
    }
    if (path.size() < 3 || path[1].empty() || path[2].empty()) continue;
    const bool is_capacity = path[0] == "capacity";
    const Traits traits = named(traits_of(sorts, is_capacity), path[1], path[2]);
    if (traits.empty()) {
      absent.push_back(describe_absence(selector.source(), path[1], path[2], is_capacity, sorts, comparison));
    } else if (!traits.front()->is_opaque) {
      const std::vector<std::string_view> values = distinct_parts(traits, &DeviceTrait::value);
      const bool some_lack_it = traits.size() < sorts.size();
      present.push_back(fmt::format("their {} is {}{}", printable(path[2]), list_of(values),
                                    some_lack_it ? ", and some have none" : ""));
      if (traits.front()->kind == DeviceTrait::Kind::kString) correct_value(selector.source(), values, comparison);
    }
  }
  std::vector<std::string>& facts = absent.empty() ? present : absent;
  facts.resize(std::min(facts.size(), kMostFacts));
  comparison.facts = fmt::to_string(fmt::join(facts, "; "));
  return comparison;
}

std::optional<TraitComparison> compare_attribute(std::string_view attribute, DeviceSorts sorts) {
  if (std::ranges::any_of(sorts, [&](const DeviceSort* sort) { return sort->attribute(attribute) != nullptr; }))
    return std::nullopt;
  const DeviceTrait asked{.name = std::string(attribute)};
  TraitComparison comparison;
  comparison.facts = describe_absence(attribute, asked.domain(), asked.short_name(), false, sorts, comparison);
  return comparison;
}

}  // namespace usher::validators
