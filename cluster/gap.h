#pragma once

#include <string>
#include <vector>

#include "kube/error.h"

namespace usher::cluster {

// Something that could not be read.
struct Gap {
  std::string resource;
  std::string cause;
  int status = 0;  // the API server's, if it refused
  // The namespaces in which it was read all the same.
  std::vector<std::string> read_in;

  // Its CRD is not installed, which is no fault.
  bool absent() const { return status == kube::kNotFound; }
  // Whether the user should know: something that a verdict may need is unknown.
  bool matters() const { return !absent() && !cause.empty(); }
};

}  // namespace usher::cluster
