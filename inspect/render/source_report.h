#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "inspect/checker.h"
#include "inspect/render/source_file.h"
#include "inspect/render/target.h"
#include "inspect/report/report.h"

namespace usher::inspect::render {

// Moves findings from rendered text to the files that people edit. A fault of a base is told once, however many
// overlays have it.
class SourceReport {
 public:
  // `checker` says which comments in the sources waive a rule.
  void add(const Target& target, manifest::Examination found, const Checker& checker);
  std::vector<report::File> files() &&;

 private:
  struct Entry {
    manifest::PlacedFinding placed;
    std::vector<std::string> folders;  // of the targets that have it
  };
  using Key = std::tuple<std::size_t, std::size_t, std::string_view, std::string>;  // line, column, rule, message

  void add_at(const Origin& origin, manifest::PlacedFinding placed, const Target& target);

  SourceFiles sources_;
  std::map<std::string, std::map<Key, Entry>> findings_;  // by the file's name
  std::map<std::string, std::vector<manifest::JudgedObject>> objects_;
};

}  // namespace usher::inspect::render
