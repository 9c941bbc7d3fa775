#pragma once

#include <optional>

#include "manifest/syntax/readings.h"

// Chooses among the readings of one fault, by parsing each and holding the result against the schema.
namespace usher::manifest {

struct Trial {
  Reading* reading = nullptr;
  std::size_t unread = 0;  // bytes from the next fault to the end
  Penalty penalty;

  bool is_implausible() const {
    return penalty.worst_in_range >= (reading->adds_key ? Penalty::kUnlikely : Penalty::kWrong);
  }
  int cost() const { return penalty.total + reading->doubt; }
};

// One for each reading that gets past the fault. None once the budget is spent.
std::vector<Trial> try_readings(const FaultSite& site, Readings& readings, bool may_be_json, Budget& budget);

// The best of the trials, which it moves to the front. That is only a guess if it is implausible, or if another is
// nearly as good and gives other data. The hint then names the other.
std::optional<Correction> choose(std::vector<Trial>& trials);

}  // namespace usher::manifest
