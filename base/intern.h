#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace usher {

// Hands out one copy of each value, and in time forgets those that nobody holds.
template <class T>
std::shared_ptr<const T> intern(T value, std::size_t hash) {
  static std::mutex mutex;
  static std::unordered_multimap<std::size_t, std::shared_ptr<const T>> values;
  static std::size_t sweep_at = 0;
  const std::lock_guard lock(mutex);
  for (auto [entry, end] = values.equal_range(hash); entry != end; ++entry) {
    if (*entry->second == value) return entry->second;
  }
  if (values.size() >= sweep_at) {
    std::erase_if(values, [](const auto& entry) { return entry.second.use_count() == 1; });
    sweep_at = values.size() + (values.size() / 2) + 64;
  }
  return values.emplace(hash, std::make_shared<const T>(std::move(value)))->second;
}

}  // namespace usher
