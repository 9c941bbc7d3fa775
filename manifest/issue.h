#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "manifest/examine.h"
#include "manifest/repair/plan.h"

namespace usher::manifest {

inline constexpr std::string_view kSyntaxRule = "structure/syntax";
inline constexpr std::string_view kMisplacedRule = "structure/misplaced";
inline constexpr std::string_view kDuplicateKeyRule = "structure/duplicate-key";

// A finding, and the bytes of its document's text that it is about.
struct Issue {
  Finding finding;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::optional<Plan> plan;
};

// Finds the text of a rule's finding, and the edits for its repair.
Issue place_finding(const Source& source, const Value& object, Finding finding);

// One for each of the tree's duplicates, in the same order. Their paths start at the root, and they are not graded.
std::vector<Issue> duplicate_issues(const Source& source);

}  // namespace usher::manifest
