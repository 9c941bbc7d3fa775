#pragma once

#include <string>
#include <vector>

#include "cluster/store.h"

namespace usher::cluster {

// What a binding of an admission policy names as its parameter.
struct ParameterName {
  std::string api_version;
  std::string kind;
  std::string namespace_name;  // empty: that of each object, or a kind without namespaces
  std::string name;            // empty: a selector chooses

  auto operator<=>(const ParameterName&) const = default;
};

// Each once. A Secret is never among them.
std::vector<ParameterName> parameter_names(const Store& store);
bool is_parameter(const Value& object, const std::vector<ParameterName>& names);

}  // namespace usher::cluster
