#pragma once

#include <chrono>
#include <cstddef>

namespace usher {

// Thrown by spend_work(). It is no std::exception, so that it is not taken for the failure of one rule.
struct OutOfTime {};

// While one exists, its thread's calls of spend_work() throw once the deadline has passed. The clock is read only after
// each kStepsPerLook steps, so work of fewer steps always runs to its end.
class WorkLimit {
 public:
  static constexpr std::size_t kStepsPerLook = 8'000;

  explicit WorkLimit(std::chrono::steady_clock::time_point deadline);
  WorkLimit(const WorkLimit&) = delete;
  WorkLimit& operator=(const WorkLimit&) = delete;
  ~WorkLimit();

 private:
  friend void spend_work(std::size_t steps);

  std::chrono::steady_clock::time_point deadline_;
  std::size_t steps_ = 0;
};

// For each loop whose length grows with both the object and the cluster. A step is about 50 ns of work.
void spend_work(std::size_t steps = 1);

}  // namespace usher
