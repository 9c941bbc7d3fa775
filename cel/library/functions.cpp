#include "cel/library/functions.h"

namespace usher::cel {
namespace {

constexpr std::array kLibraries = {
    operator_functions, conversion_functions, string_functions,       formatting_functions, regex_functions,
    list_functions,     optional_functions,   time_functions,         quantity_functions,   semver_functions,
    url_functions,      network_functions,    named_format_functions,
};

}  // namespace

std::vector<const Function*> functions_named(std::string_view name) {
  std::vector<const Function*> found;
  for (const auto library : kLibraries) {
    for (const Function& function : library()) {
      if (function.name == name) found.push_back(&function);
    }
  }
  return found;
}

std::vector<std::string_view> function_names() {
  std::vector<std::string_view> names;
  for (const auto library : kLibraries) {
    for (const Function& function : library()) names.push_back(function.name);
  }
  return names;
}

}  // namespace usher::cel
