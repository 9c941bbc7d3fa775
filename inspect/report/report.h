#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/gap.h"
#include "manifest/examine.h"
#include "validators/rule.h"

namespace usher::inspect::report {

struct File {
  std::string name;
  manifest::Examination found;
  std::vector<manifest::PlacedFinding> repaired;  // by `usher fix`
  bool is_standard_input = false;
};

// What was not checked.
struct Skipped {
  std::size_t templates = 0;
  std::size_t excluded = 0;
  std::size_t foreign = 0;
  std::set<std::string> kinds;  // of the objects that no rule judges
  // Those that --render would have rendered.
  std::size_t kustomizations = 0;
  std::size_t charts = 0;
};

struct BaselineCounts {
  std::size_t known = 0;  // findings that are not shown
  std::size_t gone = 0;   // entries that no finding needed
};

struct Options {
  bool colour = false;
  bool strict = false;               // warnings fail too
  bool written = true;               // false if the repairs were only shown
  std::vector<cluster::Gap> unread;  // of a live cluster
  Skipped skipped;
  std::vector<const validators::Rule*> rules;  // in force
  BaselineCounts baseline;
};

struct Totals {
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t repairable = 0;
  std::size_t repaired = 0;
  std::size_t objects = 0;
  std::size_t omitted = 0;
};

Totals totals_of(std::span<const File> files);

// The finding's hint with the lines to write, for formats that show no source.
std::string full_hint(const manifest::PlacedFinding& placed);
// Message and hint, with the Helm template if there is one.
std::string full_message(const manifest::PlacedFinding& placed);
// "delete line 4", or nothing.
std::string deletion_of(const manifest::PlacedFinding& placed);

std::string as_text(std::span<const File> files, const Options& options);
std::string as_json(std::span<const File> files, const Options& options);
std::string as_sarif(std::span<const File> files, const Options& options);
std::string as_junit(std::span<const File> files, const Options& options);
std::string as_github(std::span<const File> files, const Options& options);

// A unified diff, which `patch -p0` applies.
std::string as_diff(std::string_view name, std::string_view text, const manifest::Edits& edits);

}  // namespace usher::inspect::report
