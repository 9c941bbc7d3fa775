#pragma once

#include "workload/report.h"
#include "workload/workload.h"

// What operators refuse, or accept and then make no pods for. Each function is an Adapter::check_operator.
//
// A demand that every release of the operator makes is an error. One that came with a later release than the field
// itself is a warning.
namespace usher {

void check_job_set(const Workload& workload, const Owner& owner, Report& report);
void check_leader_worker_set(const Workload& workload, const Owner& owner, Report& report);
void check_ray(const Workload& workload, const Owner& owner, Report& report);
void check_train_job(const Workload& workload, const Owner& owner, Report& report);

// Reports a field that has to go.
void forbid(Severity severity, const Value& field, std::string message, Report& report);
// Reports a number that is below `least`.
void demand_at_least(Severity severity, const Value& field, std::int64_t least, Report& report);
// Reports a controller's name that lacks its domain.
void demand_domain(const Value& manager, Report& report);
// The item of a list whose `name` is this, or an absent value.
const Value& item_named(const Value& list, std::string_view name);

// Where a Ray kind describes its cluster, and its job. The second is absent unless the kind runs a job.
const Value& ray_cluster_spec(const Owner& owner);
const Value& ray_job_spec(const Owner& owner);
// Whether a worker group has no pods, and no autoscaler could give it any.
bool stays_empty(const Value& group, const Value& cluster);

}  // namespace usher
