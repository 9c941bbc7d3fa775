#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "diagnostic/finding.h"

namespace usher::validators {

class Subject;
class Submission;

// What the API server said to a pod that it was asked not to store.
struct DryRun {
  enum class Outcome { kNoAnswer, kAccepted, kRefused };

  Outcome outcome = Outcome::kNoAnswer;
  std::string message;
  std::string policy;  // the ValidatingAdmissionPolicy that refused, if it was one
};

// Rules do no I/O, so a command that may ask the cluster lends them this. Any thread may call it.
class DryRunner {
 public:
  virtual ~DryRunner() = default;
  // The answer lives as long as the runner.
  virtual const DryRun& create_pod(std::string_view namespace_name, const std::string& body) const = 0;
};

// Null if the submission is no pod, usher knows too little of it, or no answer came.
const DryRun* dry_run_of(const Submission& submission, const Subject& subject);
// Drops the warnings that something is left out, where a dry run shows that the cluster adds it.
void drop_what_dry_runs_settle(const Subject& subject, std::vector<Finding>& findings);

}  // namespace usher::validators
