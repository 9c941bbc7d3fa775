#include "validators/patch/additions.h"

#include <fmt/core.h>

#include <unordered_set>

#include "base/keys.h"
#include "base/text.h"

namespace usher::validators {
namespace {

// A node label and a queue. The record is the user's to write, so it must not make work.
constexpr std::size_t kMostPerPodSet = 2;

void copy_except(Document& copy, Value* parent, const Value& source, const std::unordered_set<const Value*>& left_out) {
  if (left_out.contains(&source)) return;
  Value& node = copy.add(parent, source.key(), source.type(), source.text());
  for (const Value& child : source.is_array() ? source.items() : source.members()) {
    copy_except(copy, &node, child, left_out);
  }
}

}  // namespace

std::string to_record(const Additions& additions) {
  std::string record;
  for (std::size_t i = 0; i < additions.size(); ++i) {
    for (const Addition& addition : additions[i]) {
      record += fmt::format("{}{}:{}:{}={}", record.empty() ? "" : ",", i,
                            addition.in_node_selector ? "nodeSelector" : "annotations", addition.key, addition.value);
    }
  }
  return record;
}

Additions listed_additions(const Workload& workload) {
  Additions additions(workload.pod_sets.size());
  const std::string_view record = workload.metadata.annotations[keys::kPatched].string();
  if (record.empty()) return additions;

  for (const std::string_view item : split(record, ',')) {
    const std::size_t equals = item.find('=');
    const std::vector<std::string_view> parts = split(item.substr(0, equals), ':');
    const auto index = static_cast<std::size_t>(parse_integer(parts[0]).value_or(-1));
    if (parts.size() != 3 || index >= additions.size() || equals >= item.size() - 1) continue;
    if (additions[index].size() == kMostPerPodSet) continue;
    additions[index].push_back(
        {parts[1] == "nodeSelector", std::string(parts[2]), std::string(item.substr(equals + 1))});
  }
  return additions;
}

Additions recorded_additions(const Workload& workload) {
  Additions additions = listed_additions(workload);
  for (std::size_t i = 0; i < additions.size(); ++i) {
    std::erase_if(additions[i], [&](const Addition& addition) { return !addition.stands_in(workload.pod_sets[i]); });
  }
  return additions;
}

Document without(const Workload& workload, const Additions& additions) {
  std::unordered_set<const Value*> left_out;
  for (std::size_t i = 0; i < additions.size(); ++i) {
    for (const Addition& addition : additions[i]) {
      const StringMap& map = addition.map_in(workload.pod_sets[i]);
      const Value& entry = map.home != nullptr ? map.as_written()[addition.key] : map[addition.key];
      if (entry.is_string()) left_out.insert(&entry);
    }
  }
  Document copy;
  copy_except(copy, nullptr, *workload.object, left_out);
  return copy;
}

}  // namespace usher::validators
