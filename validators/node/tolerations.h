#pragma once

#include "scheduling/demand.h"
#include "workload/report.h"
#include "workload/workload.h"

namespace usher::validators {

class Subject;

// Whether the API server runs the admission plugin ExtendedResourceToleration, which lets a pod tolerate the NoSchedule
// taint of a device that it requests. The nodes must be known.
bool runs_toleration_plugin(const Subject& subject);

scheduling::PodTolerations read_pod_tolerations(const Subject& subject, const PodSet& pods);

// "key=value:NoSchedule"
std::string describe(const Taint& taint);

// Adds the remedy that drops an entry of a nodeSelector, or an expression of node affinity, to the report's last
// finding.
void advise_dropping(const Value& requirement, Report& report);
// Adds the remedy that tolerates the taint to the report's last finding.
void advise_toleration(const PodSet& pods, const Taint& taint, Report& report);

}  // namespace usher::validators
