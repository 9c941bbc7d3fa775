#pragma once

#include <cstdint>
#include <string_view>

#include "validators/subject.h"
#include "workload/report.h"

// Remedies for work that is too large. Each adds to the report's last finding, or does nothing if it cannot help.
namespace usher::validators {

// In whole replicas and slices.
void advise_fewer_pods(const Subject& subject, const PodSet& pods, std::int64_t most, Report& report);

// Lowers the containers' values until one pod requests no more than `most`. `counted` is what it has now, where
// that is not its request, as under a quota on limits.
void advise_smaller_pods(const Subject& subject, const PodSet& pods, std::string_view resource, Quantity most,
                         Report& report, Quantity counted = {});

// `holder` is such as "ClusterQueue gpu".
void ask_for_quota(std::string_view holder, Quantity lacking, std::string_view resource, Report& report);

// Each entry of `requests` and `limits`, in the pod and its containers, that names the resource.
std::vector<const Value*> fields_naming(const PodSet& pods, std::string_view resource);

}  // namespace usher::validators
