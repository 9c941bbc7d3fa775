#pragma once

#include <string>
#include <vector>

#include "scheduling/crowding.h"
#include "validators/subject.h"

// The parts of a pod spec that tie pods to some nodes, or limit how they share them: how each is read into a Demand,
// and how a message names it.
namespace usher::validators {

std::vector<scheduling::NodeConstraint> read_constraints(const Subject& subject, const PodSet& pods);
std::vector<scheduling::Spacing> read_spacing(const Subject& subject, const PodSet& pods);

struct Blame {
  const Value* field = nullptr;
  std::string words;
};

// The words complete "no node has".
Blame blame(const PodSet& pods, const NodeFit::Obstacle& obstacle);
// For a crowding that has a spacing. The words are a whole clause.
Blame blame(const PodSet& pods, const scheduling::Crowding& crowding);

}  // namespace usher::validators
