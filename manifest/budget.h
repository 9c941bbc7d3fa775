#pragma once

#include <algorithm>
#include <cstddef>

namespace usher::manifest {

// Each repair is tried by parsing its document again. This bounds that work for one document.
class Budget {
 public:
  static constexpr std::size_t kMostRepairs = 100;
  // A plan can be large, and a List can have any number of faults. Those of later findings are not kept.
  static constexpr std::size_t kMostPlans = 10 * kMostRepairs;

  explicit Budget(std::size_t bytes) : bytes_(bytes) {}

  bool is_spent() const { return bytes_ == 0; }
  void spend(std::size_t bytes) { bytes_ -= std::min(bytes, bytes_); }

 private:
  std::size_t bytes_;
};

}  // namespace usher::manifest
