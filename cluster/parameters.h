#pragma once

#include <string>
#include <string_view>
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
// Stores the object as a parameter if one of the names stands for it, and says whether it did.
bool put_if_parameter(Store& store, const Value& object, const std::vector<ParameterName>& names,
                      std::string_view namespace_name);
// All that an expression may read of a parameter: the object without the metadata that changes with each write.
Document cut_down_parameter(const Value& object);

}  // namespace usher::cluster
