#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/selectors.h"
#include "base/text.h"
#include "diagnostic/finding.h"

// Where a policy's rules hold differently: by namespace, and for a while.
namespace usher {

// The namespaces that have one of the names, if any are given, and that meet the selector.
struct NamespaceScope {
  std::vector<std::string> names;  // each may hold `*`
  std::vector<Requirement> selector;
};

struct NamespaceRules {
  NamespaceScope scope;
  ByName<Severity> severities;  // by rule id or family
};

struct Waiver {
  std::string rule;  // or a family
  // Each may hold `*`. A workload is NAME or KIND/NAME, and none means all.
  std::vector<std::string> namespaces;
  std::vector<std::string> workloads;
  std::string reason;
  std::string until;  // its last day in UTC, as 2027-03-31

  bool covers(std::string_view kind, std::string_view namespace_name, std::string_view name) const;
  bool has_ended(std::chrono::system_clock::time_point now = std::chrono::system_clock::now()) const;
};

bool matches_any(const std::vector<std::string>& patterns, std::string_view name);

}  // namespace usher
