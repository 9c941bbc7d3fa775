#pragma once

#include <set>
#include <string>
#include <string_view>

#include "base/patch.h"
#include "workload/workload.h"

namespace usher::validators {

// Writes only steps that apply: one that does not would fail the request, even under failurePolicy: Ignore.
class PatchWriter {
 public:
  explicit PatchWriter(const Value& object) : object_(object) {}

  // False if the map, or what holds it, has a type that takes no entry.
  static bool can_write(const StringMap& map);

  // Neither adds a step where the map is as wanted already.
  void set(const StringMap& map, std::string_view key, std::string_view value);
  void remove(const StringMap& map, std::string_view key);

  Patch take() { return std::move(patch_); }

 private:
  // With each map above it that is missing.
  void make_map(const FieldPath& path);

  const Value& object_;
  Patch patch_;
  std::set<std::string> done_;  // maps made and entries removed
};

}  // namespace usher::validators
