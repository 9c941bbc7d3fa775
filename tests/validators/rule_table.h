#pragma once

#include "tests/support/catch.h"
#include "tests/validators/trial.h"

namespace usher::testing {

struct RuleCase {
  std::string name;
  Json object;
  Ids findings;
  std::string mention;
};

inline void check_cases(const Trial& trial, const std::vector<RuleCase>& cases) {
  for (const RuleCase& one : cases) {
    const Decision decision = trial.check(one.object);
    CAPTURE(one.name, said(decision));
    CHECK(found(decision) == one.findings);
    CHECK_THAT(said(decision), says(one.mention));
  }
}

}  // namespace usher::testing
