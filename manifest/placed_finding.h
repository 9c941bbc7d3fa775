#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "document/locator.h"
#include "manifest/repair/plan.h"

namespace usher::manifest {

// A finding with its place in a file. While a document is examined, its offsets are those of the document's draft.
struct PlacedFinding {
  struct Line {
    std::size_t offset = 0;  // of the line at which its group of lines starts
    std::size_t number = 0;
    std::string text;  // not made printable
  };
  struct Replacement : Edit {
    Place from;
    Place to;
  };

  Finding finding;
  std::size_t begin = 0;
  std::size_t end = 0;
  // A repair that is yet to be proved. It points into the document's tree, so only the examiner sees one.
  std::optional<Plan> plan;

  // See identity.h. Both are empty for a fault in the syntax.
  std::string object;
  std::string field;

  Place place;
  std::string helm_source;  // from the "# Source:" comment of its document
  // The corrected lines, and those to delete. They are a guess unless the finding is `repairable`.
  std::vector<Line> write;
  std::vector<std::size_t> remove;
  bool repairable = false;
  std::vector<Replacement> replacements;  // the repair, if it is `repairable`
};

// Finds the text of a rule's finding, and the edits for its repair.
PlacedFinding place_finding(const Source& source, const Value& object, Finding finding);

// Whether the finding may rest on lines from two branches of a template, of which a rendering has only one.
bool may_join_branches(const Source& source, const Value& object, const PlacedFinding& placed);

// One for each of the tree's duplicates, in the same order. Their paths start at the root, and they are not graded.
std::vector<PlacedFinding> duplicate_findings(const Source& source);

}  // namespace usher::manifest
