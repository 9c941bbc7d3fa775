#pragma once

#include "model/kinds.h"
#include "model/value.h"

// How many pods each kind makes from a template, for the table of kinds.
namespace usher::model {

// Nothing if `field` is set to anything but a number of pods.
Count count_in(const Value& field, Count when_absent);

Count job_pods(const Value& job_spec);
Count job_template_pods(const Value& job_template);
Count replicated_job_pods(const Value& replicated_job);
Count group_worker_pods(const Value& leader_worker_template);
Count ray_worker_pods(const Value& worker_group);
Count ray_submitter_pods(const Value& ray_job_spec);
Count runtime_patch_pods(const Value& replicated_job);

}  // namespace usher::model
