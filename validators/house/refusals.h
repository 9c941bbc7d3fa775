#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "validators/house/submissions.h"
#include "workload/report.h"

namespace usher::validators {

// A validation of one of the cluster's admission policies that a submission fails.
struct PolicyRefusal {
  const Submission* submission = nullptr;
  std::string_view policy_name;
  const AdmissionPolicy* policy = nullptr;
  std::string message;
  std::string_view expression;
  FieldPath path;
  std::string offender;
  // It fails whatever other webhooks add.
  bool is_certain = false;
  // The binding warns, and refuses nothing.
  bool only_warns = false;
  std::vector<ObjectName> rests_on;
};

std::vector<PolicyRefusal> find_policy_refusals(const Subject& subject);

// Whether the refusal is an error, now that a dry run may have shown what other webhooks add. Severity::kOff if it has
// shown that they add what was missing.
Severity severity_of(const PolicyRefusal& refusal, const Subject& subject);
void report_refusal(const PolicyRefusal& refusal, Severity severity, const Subject& subject, Report& report);

}  // namespace usher::validators
