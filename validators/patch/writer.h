#pragma once

#include <set>
#include <string>
#include <string_view>

#include "model/patch.h"
#include "model/workload.h"

namespace usher::validators {

// Writes only steps that apply: one that does not would fail the request, even under failurePolicy: Ignore.
class PatchWriter {
 public:
  explicit PatchWriter(const model::Value& object) : object_(object) {}

  // False if the map, or what holds it, has a type that takes no entry.
  static bool can_write(const model::StringMap& map);

  // Neither adds a step where the map is as wanted already.
  void set(const model::StringMap& map, std::string_view key, std::string_view value);
  void remove(const model::StringMap& map, std::string_view key);

  model::Patch take() { return std::move(patch_); }

 private:
  void make_map(const model::Value& node, const model::FieldPath& path);

  const model::Value& object_;
  model::Patch patch_;
  std::set<std::string> done_;  // maps made and entries removed
};

}  // namespace usher::validators
