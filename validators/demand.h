#pragma once

#include "scheduling/fitting.h"

// Puts a workload and its cluster into the plain values of scheduling/. Rules get them from Subject::fitting().
namespace usher::validators {

class Subject;

using scheduling::FlavorOption;
using scheduling::FlavorOptions;
using scheduling::FlavorSlot;
using scheduling::NodeFit;
using scheduling::Objection;
using scheduling::PodSetDemand;

// It has the workload's pod sets, in their order. What only nodes are asked is left out where they are not judged.
scheduling::Demand read_demand(const Subject& subject);
scheduling::Supply read_supply(const Subject& subject);

}  // namespace usher::validators
