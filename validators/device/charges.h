#pragma once

#include "validators/subject.h"

// What Kueue makes of devices that come from dynamic resource allocation.
namespace usher::validators {

// False where that is off, or depends on Kueue's version.
bool kueue_counts_claims(const KueueSettings* settings);

// Puts the devices into `demand.charges`, under the names that `deviceClassMappings` gives their classes.
void charge_devices(const Subject& subject, const PodSet& pods, PodSetDemand& demand);

// The resources by which a pod can ask for what a quota counts: those of the classes that are mapped to it, if any is.
std::vector<std::string> resources_charged_as(const ClusterView& cluster, const std::string& quota);

}  // namespace usher::validators
