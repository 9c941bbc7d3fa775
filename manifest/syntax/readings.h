#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "manifest/syntax/diagnose.h"
#include "manifest/syntax/outline.h"
#include "manifest/syntax/penalty.h"

namespace usher::manifest {

// One thing that the author may have meant.
struct Reading {
  Correction correction;
  int doubt = 0;  // before any look at the result, on the scale of Penalty
  // It only changes which map a line is in, so that an odd result may well be the right one.
  bool moves_lines = false;
  bool adds_key = false;     // which takes stronger evidence
  std::size_t bears_on = 0;  // the end of the lines that it touches, if that is past its last edit
  bool closes = false;       // it ends a quote that nothing else ends
};

using Readings = std::vector<Reading>;

// Where the parser stopped.
struct FaultSite {
  const Outline& outline;
  const Line& line;
  std::size_t offset = 0;
  std::string_view line_end;
  bool parses = false;  // it did not stop, and the schema objects to this place
};

// Each adds the readings for one family of damage.
void read_as_tabs(const FaultSite& site, Readings& readings);
void read_as_misaligned(const FaultSite& site, Readings& readings);
void read_as_lost_parent(const FaultSite& site, Readings& readings);
void read_as_lost_dash(const FaultSite& site, Readings& readings);
void read_as_fused(const FaultSite& site, Readings& readings);
void read_as_bad_punctuation(const FaultSite& site, Readings& readings);
void read_as_unquoted(const FaultSite& site, Readings& readings);
void read_as_unclosed(const FaultSite& site, Readings& readings);

}  // namespace usher::manifest
