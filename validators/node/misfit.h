#pragma once

#include "validators/subject.h"
#include "workload/report.h"

namespace usher::validators {

// Warns of the constraint that rules out the last nodes of a fit that has no usable node, and gives the remedies.
void report_misfit(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report);

// `of the pool "a100"`, `of the flavor "gpu"`, "that it may use" or nothing, with a space in front.
std::string name_nodes(const Subject& subject, const PodSet& pods, const NodeFit& fit);

// Adds a remedy to the last finding, if a node label tells the two flavors apart. Kueue passes over a flavor whose
// labels contradict the pods' nodeSelector.
void advise_flavor_instead(const Subject& subject, const PodSet& pods, const KueueFlavor& wanted,
                           const KueueFlavor& unwanted, Report& report);

}  // namespace usher::validators
