#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/patch.h"
#include "diagnostic/finding.h"

namespace usher {

enum class Mode { kEnforce, kWarn, kAudit };
enum class Verdict { kAllow, kWarn, kDeny };

std::string_view name_of(Mode mode);
std::string_view name_of(Verdict verdict);

struct Decision {
  static constexpr std::size_t kMostFindings = 100;

  // From the table of kinds, so it is safe as a metric label. Empty for a kind that usher does not judge.
  std::string_view kind;
  std::string namespace_name;
  std::string name;
  // False where the request passed without a look at the rules.
  bool judged = false;
  bool is_update = false;

  // What the findings amount to, whatever the mode.
  Verdict verdict = Verdict::kAllow;
  Mode mode = Mode::kEnforce;
  std::vector<Finding> findings;  // errors first
  std::size_t omitted_findings = 0;
  // Findings that are not told, since their pods stop at an earlier stage.
  std::vector<Finding> later_findings;
  // Whom to ask about a refusal, in printable form. It may be empty.
  std::string help;

  std::string queue;  // the full path, or empty
  Patch patch;
  // One line for each part of the patch that changes where pods run.
  std::vector<std::string> notices;

  // The cluster objects that its errors depend on, and those that a Kueue object names in vain.
  std::vector<ObjectName> rests_on;
  // Rules that threw, and so gave no findings.
  std::vector<std::string_view> failed_rules;

  bool refuses() const { return verdict == Verdict::kDeny && mode == Mode::kEnforce; }
};

// The earliest finding by which the workload would not start on an idle cluster. Null if it starts.
const Finding* first_obstacle(const Decision& decision);

}  // namespace usher
