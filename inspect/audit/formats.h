#pragma once

#include "inspect/audit/audit.h"

namespace usher::inspect::audit {

std::string audit_text(const Audit& audit);
Json audit_json(const Audit& audit);

std::string changes_text(const Audit& audit);
Json changes_json(const Audit& audit);

// A List with a PolicyReport for each namespace that has a workload, and a ClusterPolicyReport for an audit of all.
// A namespace that has only an earlier report gets an empty one in its place; `api` is asked for those.
Json policy_reports(const Audit& audit, live::Api& api);

// In Prometheus' text format.
std::string metrics_text(const Audit& audit);

}  // namespace usher::inspect::audit
