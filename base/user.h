#pragma once

#include <string>
#include <vector>

namespace usher {

struct User {
  std::string name;
  std::vector<std::string> groups;
};

}  // namespace usher
