#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "manifest/budget.h"
#include "manifest/examine.h"
#include "manifest/placed_finding.h"
#include "manifest/recognise.h"

namespace usher::manifest {

// What is known of a file, in offsets from its start.
struct Notes {
  // They have no `place` yet. The lines to remove are offsets, and those to write count from 0 at their `offset`.
  std::vector<PlacedFinding> findings;
  std::vector<JudgedObject> objects;  // `line` is an offset
  Edits edits;
  bool has_unread_template = false;
};

// Checks or repairs one document.
class Examiner {
 public:
  enum class Task { kCheck, kRepair };

  // `tree` is only memory to work in.
  Examiner(std::string_view file, const Piece& piece, const Rules& rules, Task task, Tree& tree, Notes& notes);

  void run();

 private:
  Source source() const { return {draft_.text(), draft_.line_end(), tree_}; }
  std::size_t file_offset(std::size_t draft_offset) const { return start_ + draft_.original_offset(draft_offset); }
  bool has_room() const { return repairs_ < Budget::kMostRepairs && !budget_.is_spent(); }
  bool may_write(const Edits& edits) const;
  void apply(const Edits& edits, bool guess);
  void note(const PlacedFinding& placed, const Edits& edits, bool repairable);
  void show_edits(const Edits& edits, PlacedFinding& noted) const;

  // Reports the fault, and makes its edits. False if it has none.
  bool get_past(std::optional<Unrecognised> fault);
  void name_types();
  // False if a fault is left that kubectl refuses.
  bool repair_syntax();
  // Examines the objects that begin at `starts` as documents of their own.
  void run_apart(const std::vector<std::size_t>& starts);
  // Judges the objects, after it has dealt with any damage to their layout.
  std::vector<PlacedFinding> find_findings();
  std::vector<PlacedFinding> judge();
  // As the policy, the object and a comment on its line have it.
  Severity severity_of(const PlacedFinding& placed, const Value& object) const;
  bool is_waived(const PlacedFinding& placed) const;
  std::vector<PlacedFinding> without_guesses(std::vector<std::vector<PlacedFinding>> groups) const;
  void grade_duplicates(const std::vector<const Value*>& objects,
                        std::vector<std::vector<PlacedFinding>>& findings) const;
  bool is_sound(std::span<const Plan* const> plans);
  std::vector<const PlacedFinding*> sound_batch(const std::vector<const PlacedFinding*>& planned);
  void report(const std::vector<PlacedFinding>& findings);
  bool repair(const std::vector<PlacedFinding>& findings);

  std::string_view file_;
  Piece piece_;
  std::size_t start_;
  const Rules& rules_;
  Task task_;
  Tree& tree_;
  Notes& notes_;
  Draft draft_;
  Unfinished unfinished_;
  bool has_directives_;
  bool has_branches_;
  bool has_waivers_;
  bool has_workload_ = false;
  Budget budget_{rules_.bytes_to_try};
  // Apart from the other, so that a search that finds nothing does not cost the rules' own repairs.
  Budget layout_budget_{rules_.bytes_to_try};
  std::size_t repairs_ = 0;
  bool layout_in_doubt_ = false;  // a guess may have put entries into the wrong map
  Severity syntax_severity_ = Severity::kOff;
};

// Examines each document of a text.
Notes take_notes(std::string_view text, const Rules& rules, Examiner::Task task);

}  // namespace usher::manifest
