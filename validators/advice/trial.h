#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "validators/advice/effect.h"
#include "validators/rule.h"
#include "validators/subject.h"

namespace usher::validators {

// What the rules say of a copy of the object with some edits made.
struct Outcome {
  Effect effect;
  Patch patch;
  std::vector<Finding> findings;  // those that would be told
};

// Judges edited copies of one object, within a budget that all its findings share.
class Trials {
 public:
  // The findings must outlive the trials.
  Trials(const Subject& subject, const Request& request, std::span<const Finding> told, std::span<const Finding> later);

  bool can_go_on() const { return steps_ > 0; }
  // Nothing if the edits do not apply, or do harm.
  std::optional<Outcome> run(std::span<const FieldEdit> edits, Stage stage);
  // Whether the object as it was written has this finding too.
  bool was_there_before(const Finding& finding) const;
  // A remedy for each other queue of the namespace, the likeliest first.
  std::span<const Remedy> other_queues() const;
  // Whether the change only takes out what /mutate has just put in, and the author never wrote.
  bool undoes_patch(const Remedy& change) const;
  const Rule& rule_of(const Finding& finding) const;
  // Whether the finding is one of those that together decide if a valid workload starts.
  bool is_about_starting(const Finding& finding) const;

 private:
  const Subject& subject_;
  Request request_;
  std::int64_t steps_;
  std::int64_t steps_per_trial_;
  std::span<const Finding> told_;
  std::span<const Finding> later_;
};

// Numbers in a message change as a remedy takes effect, so they do not count in telling findings apart.
bool is_same_fault(const Finding& one, const Finding& other);

}  // namespace usher::validators
