#pragma once

#include <string>
#include <vector>

namespace usher {

struct PatchStep {
  enum class Action { kAddString, kAddEmptyMap, kRemove, kAddJson, kReplaceJson, kMove };

  Action action = Action::kAddString;
  std::string pointer;
  std::string value;  // a string's content, JSON text, or the pointer that kMove takes from
};

using Patch = std::vector<PatchStep>;

// As an RFC 6902 JSON Patch.
std::string to_json(const Patch& patch);

}  // namespace usher
