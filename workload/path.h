#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "base/value.h"

// The paths in a kind's description. A path is steps joined by dots:
//
//   roles          a field; "a.io/b" in double quotes if its name has a dot
//   roles[]        each item of a list, and roles[2] one of them
//   roles[a=b|c]   each item (or the map itself) in which the path `a` leads to b or c; $name is the pod set's name
//   *              each value of a map
//   ^              the map around this one
//
// It starts at the pod set's own place, which is "." by itself. "$" starts at the object, and "@" at the cluster
// object that the kind's adapter has found for the pod set.
namespace usher {

// For each list and filter on $name, the items that pass it under each name.
using ItemsByName = std::map<std::string_view, std::vector<const Value*>>;
using NameIndex = std::map<std::pair<const Value*, std::string_view>, ItemsByName>;

struct PathScope {
  const Value& object;
  std::string_view name = {};
  const Value& base = Value::absent();
  // If set, the pod sets of an object share one pass over each list. Else each of them makes its own.
  NameIndex* index = nullptr;
};

// Visits only values that are set.
void for_each_at(const Value& start, std::string_view path, const PathScope& scope,
                 const std::function<void(const Value&)>& visit);
// Absent if there is none.
const Value& first_at(const Value& start, std::string_view path, const PathScope& scope);

bool is_path(std::string_view path);
// Whether it has nothing but names of fields, so that it leads to one place.
bool is_plain_path(std::string_view path);

}  // namespace usher
