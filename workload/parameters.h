#pragma once

#include <span>
#include <string>
#include <string_view>

// Parameters are the places in an object that its own controller fills in, such as Argo's {{name}}.
namespace usher {

struct PodSet;

// What stands before and after a parameter's name.
struct ParameterSyntax {
  std::string open;
  std::string close;
};
using Parameters = std::span<const ParameterSyntax>;

bool has_parameter(std::string_view text, Parameters parameters);

// A selector with a parameter may choose any node, and such a toleration may be for any taint.
void forget_scheduling_with_parameters(PodSet& pods, Parameters parameters);

}  // namespace usher
