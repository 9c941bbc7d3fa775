#pragma once

#include "inspect/audit/audit.h"
#include "inspect/audit/saved_log.h"

namespace usher::inspect::audit {

enum class Format { kText, kJson, kPolicyReport, kPrometheus };

struct Printout {
  std::string text;
  bool fails = false;  // the command exits with 1
};

// An audit that has run, in the form that its purpose and the format ask for.
Printout printout_of(const Audit& audit, Format format, const SavedLog& log, live::Api& api);

}  // namespace usher::inspect::audit
