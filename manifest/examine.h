#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "diagnostic/decision.h"
#include "manifest/placed_finding.h"
#include "manifest/text/edit.h"

namespace usher::manifest {

// What a text leaves for later.
struct Unfinished {
  bool has_placeholders = false;  // each is an unknown value, and no fault
  bool is_partial = false;        // it will gain fields, as a kustomize patch does
  std::string_view changes;       // the text of the kustomizations and patches that will change it
};

struct Rules {
  std::function<Decision(const Value& object, Unfinished unfinished)> judge;
  // For the findings that come from the text itself. `object` may be absent.
  std::function<Severity(const Finding& finding, const Value& object)> grade;
  // Whether a comment that names this rule or family waives the rule.
  std::function<bool(std::string_view name, std::string_view rule)> is_waived_by;
  Unfinished text;
  // How much may be parsed to try the repairs of one document.
  std::size_t bytes_to_try = std::size_t{32} << 20U;
};

struct JudgedObject {
  // Without its findings, which the Examination holds. The verdict takes in those of the text.
  Decision decision;
  std::size_t line = 0;
};

struct Examination {
  std::vector<PlacedFinding> findings;  // in order of position
  std::vector<JudgedObject> objects;
  bool has_unread_template = false;  // a document is not YAML until it is rendered
};

// Everything that is wrong with a YAML or JSON text, going on past each fault as far as it can.
Examination check(std::string_view text, const Rules& rules);

struct Repairs {
  Edits edits;
  std::vector<PlacedFinding> repaired;  // placed in the text as it was
};

// The edits that repair each fault with one evident meaning.
Repairs find_repairs(std::string_view text, const Rules& rules);

// Whether a text, however broken, is meant for Kubernetes.
bool looks_like_manifest(std::string_view text);

}  // namespace usher::manifest
