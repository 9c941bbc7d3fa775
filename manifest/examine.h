#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "manifest/text/edit.h"
#include "manifest/text/locator.h"
#include "model/decision.h"

namespace usher::manifest {

struct Rules {
  std::function<model::Decision(const model::Value& object)> judge;
  // For the findings that come from the text itself. `object` may be absent.
  std::function<model::Severity(const model::Finding& finding, const model::Value& object)> grade;
};

// A finding, and where it is in a file.
struct Problem {
  struct Line {
    std::size_t number = 0;
    std::string text;  // not made printable
  };

  model::Finding finding;
  Place place;
  std::string helm_source;  // from the "# Source:" comment of its document
  // The corrected lines, and those to delete. They are a guess unless the problem is `repairable`.
  std::vector<Line> write;
  std::vector<std::size_t> remove;
  bool repairable = false;
  // The repair, if it is `repairable`.
  struct Replacement {
    Place from;
    Place to;
    std::string text;
  };
  std::vector<Replacement> replacements;
};

struct JudgedObject {
  // Without its findings, which are among the problems. The verdict takes in those of the text.
  model::Decision decision;
  std::size_t line = 0;
};

struct Examination {
  std::vector<Problem> problems;  // in order of position
  std::vector<JudgedObject> objects;
};

// Everything that is wrong with a YAML or JSON text, going on past each fault as far as it can.
Examination check(std::string_view text, const Rules& rules);

struct Mending {
  Edits edits;
  std::vector<Problem> repaired;  // placed in the text as it was
};

// The edits that repair each fault with one evident meaning.
Mending mend(std::string_view text, const Rules& rules);

// Whether a text, however broken, is meant for Kubernetes.
bool looks_like_manifest(std::string_view text);

}  // namespace usher::manifest
