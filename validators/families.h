#pragma once

#include <vector>

#include "validators/rule.h"

// Declares the rule that a file defines, and gives its address, so that the table takes one line for each.
#define USHER_RULE(name)    \
  [] {                      \
    extern const Rule name; \
    return &(name);         \
  }()

namespace usher::validators {

using RuleList = std::vector<const Rule*>;

// Each is in FAMILY/rules.cpp, in the order in which the family's findings are reported.
RuleList structure_rules();
RuleList pod_rules();
RuleList built_in_house_rules();
RuleList label_rules();
RuleList topology_rules();
RuleList queue_rules();
RuleList gang_rules();
RuleList device_rules();
RuleList node_rules();
RuleList config_rules();

}  // namespace usher::validators
