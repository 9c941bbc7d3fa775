#include "view/device_index.h"

#include <algorithm>
#include <limits>

#include "cel/library/quantity.h"
#include "cel/library/semver.h"
#include "cel/program.h"

namespace usher {
namespace {

using cel::Val;

Val trait_value(const DeviceTrait& trait, cel::Evaluation& memory) {
  if (trait.is_opaque) return Val::unknown();
  switch (trait.kind) {
    case DeviceTrait::Kind::kInteger: return Val::integer(parse_integer(trait.value).value_or(0));
    case DeviceTrait::Kind::kBoolean: return Val::boolean(trait.value == "true");
    case DeviceTrait::Kind::kVersion: return cel::make_semver(trait.value);
    case DeviceTrait::Kind::kCapacity: return cel::make_quantity(trait.value, memory);
    case DeviceTrait::Kind::kString:
    case DeviceTrait::Kind::kOther: break;
  }
  return Val::string(trait.value);
}

std::span<const cel::Entry> kept_entries(const std::vector<cel::Entry>& entries, cel::Evaluation& memory) {
  const std::span<cel::Entry> kept = memory.allocate<cel::Entry>(entries.size());
  std::ranges::copy(entries, kept.begin());
  return kept;
}

// A domain that the device lacks reads as an empty map.
Val traits_by_domain(const DeviceSort& sort, bool capacities, cel::Evaluation& memory) {
  std::map<std::string_view, std::vector<cel::Entry>> names;
  for (const DeviceTrait& trait : sort.traits) {
    if ((trait.kind == DeviceTrait::Kind::kCapacity) == capacities)
      names[trait.domain()].push_back({Val::string(trait.short_name()), trait_value(trait, memory)});
  }
  std::vector<cel::Entry> domains;
  domains.reserve(names.size());
  for (const auto& [domain, entries] : names)
    domains.push_back({Val::string(domain), Val::map(kept_entries(entries, memory))});
  return Val::map(
      memory.make(cel::MapWithFallback{kept_entries(domains, memory), Val::map(std::span<const cel::Entry>())}));
}

DeviceSelection select_device(const DeviceSort& sort, const Val& variable, const DeviceClass& device_class,
                              const DeviceAlternative& asked, cel::Evaluation& evaluation) {
  using enum DeviceMatch;
  DeviceMatch match = kYes;
  std::size_t passed = 0;
  for (const DeviceSelectors* selectors : {&device_class.selectors, &asked.selectors}) {
    for (const std::shared_ptr<const cel::Program>& selector : *selectors) {
      const Val result = selector->run({&variable, 1}, evaluation);
      if (result.is_false())
        return {selectors == &asked.selectors ? kNotSelected : kOutsideClass, selector.get(), passed};
      if (result.is(cel::Kind::kUnknown)) match = kPerhaps;
      // After a selector that may have been false, it is not known whether this one runs.
      if (!result.is_true() && match != kPerhaps)
        return {kError, selector.get(), passed,
                std::string(result.is(cel::Kind::kError) ? result.text() : "its result is not true or false")};
      ++passed;
    }
  }
  const auto is_tolerated = [&](const Taint& taint) {
    return std::ranges::any_of(asked.tolerations, [&](const Toleration& one) { return one.tolerates(taint); });
  };
  return {std::ranges::all_of(sort.taints, is_tolerated) ? match : kTainted};
}

}  // namespace

// `device`, as a selector sees it.
struct DeviceIndex::Variables {
  cel::Evaluation memory{std::numeric_limits<std::int64_t>::max()};
  std::vector<Val> by_sort;
};

const DeviceTrait* DeviceSort::attribute(std::string_view name) const {
  const auto found = std::ranges::find_if(traits, [&](const DeviceTrait& trait) {
    return trait.kind != DeviceTrait::Kind::kCapacity && trait.name == name;
  });
  return found == traits.end() ? nullptr : &*found;
}

DeviceIndex::DeviceIndex(std::size_t nodes, std::vector<DeviceSort> device_sorts, std::vector<Group> node_groups,
                         ByName<DeviceClass> device_classes)
    : node_count(nodes),
      sorts(std::move(device_sorts)),
      groups(std::move(node_groups)),
      classes(std::move(device_classes)) {
  auto variables = std::make_shared<Variables>();
  cel::Evaluation& memory = variables->memory;
  for (const DeviceSort& sort : sorts) {
    variables->by_sort.push_back(
        Val::map(kept_entries({{Val::string("driver"), Val::string(sort.driver)},
                               {Val::string("attributes"), traits_by_domain(sort, false, memory)},
                               {Val::string("capacity"), traits_by_domain(sort, true, memory)},
                               {Val::string("allowMultipleAllocations"), Val::boolean(sort.serves_many_claims)}},
                              memory)));
  }
  variables_ = std::move(variables);
}

std::vector<DeviceSelection> DeviceIndex::select(const DeviceAlternative& asked, std::int64_t& steps) const {
  const DeviceClass& device_class = classes.at(asked.device_class);
  cel::Evaluation evaluation(steps);
  std::vector<DeviceSelection> by_sort;
  by_sort.reserve(sorts.size());
  for (std::size_t sort = 0; sort < sorts.size(); ++sort)
    by_sort.push_back(select_device(sorts[sort], variables_->by_sort[sort], device_class, asked, evaluation));
  steps = evaluation.steps_left();
  return by_sort;
}

std::shared_ptr<const void> DeviceIndex::recall(const Key& key) const {
  const std::lock_guard lock(mutex_);
  const auto found = answers_.find(key);
  return found == answers_.end() ? nullptr : found->second;
}

void DeviceIndex::remember(Key key, std::shared_ptr<const void> answer) const {
  constexpr std::size_t kMostAnswers = 128;
  const std::lock_guard lock(mutex_);
  if (answers_.size() >= kMostAnswers) answers_.clear();
  answers_.emplace(std::move(key), std::move(answer));
}

}  // namespace usher
