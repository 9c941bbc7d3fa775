#pragma once

#include "validators/subject.h"

// What Kueue makes of devices that come from dynamic resource allocation.
namespace usher::validators {

// False where that is off, or depends on Kueue's version.
bool kueue_counts_claims(const KueueSettings* settings);

// Puts the devices into `demand.charges`, under the names that `deviceClassMappings` gives their classes.
void charge_devices(const Subject& subject, const PodSet& pods, PodSetDemand& demand);

}  // namespace usher::validators
