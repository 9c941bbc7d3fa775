#pragma once

#include <compare>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

#include "inspect/report/report.h"

namespace usher::inspect {

// The findings that a repository had on one day, so that only newer ones are reported. A finding is known by its
// object, field and rule, and so stays known when its lines move.
class Baseline {
 public:
  using Files = std::span<report::File* const>;

  // Throws std::runtime_error with the file and the cause.
  explicit Baseline(const std::string& file, bool may_be_missing = false);

  // Takes these files' findings in place of those it had for them, and forgets the files that are gone.
  void record(Files files);
  std::string text() const;
  // Removes the findings that it knows.
  report::BaselineCounts hide_known(Files files) const;

 private:
  struct Fault {
    std::string object;
    std::string field;
    std::string rule;

    auto operator<=>(const Fault&) const = default;
  };
  struct Known {
    std::size_t places = 0;
    bool is_error = false;
  };
  using ByFile = std::map<std::string, Known>;

  static Fault fault_of(const manifest::PlacedFinding& placed);
  // From the baseline's own folder.
  std::string name_of(const report::File& file) const;
  std::set<std::string> names_of(Files files) const;

  std::filesystem::path folder_;
  std::map<Fault, ByFile> faults_;
};

}  // namespace usher::inspect
