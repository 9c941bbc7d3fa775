#pragma once

#include <functional>
#include <string>

#include "validators/subject.h"
#include "view/node_pools.h"
#include "workload/report.h"

namespace usher::validators {

// For pods that get no node, today or from a pool. If a pool comes nearer than the nodes that exist, this warns of the
// one thing in its way. Otherwise `report_todays_nodes` makes the finding, and this adds that no pool helps.
void report_without_node(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report,
                         const std::function<void()>& report_todays_nodes);

// `the NodePool "h100"`
std::string name_pool(const NodeTemplate& nodes);

}  // namespace usher::validators
