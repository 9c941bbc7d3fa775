#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>

namespace usher {

// Thrown by spend_work(). It is no std::exception, so that it is not taken for the failure of one rule.
struct OutOfTime {};

// While one exists, its thread's calls of spend_work() throw once the deadline has passed. The clock is read only after
// each kStepsPerLook steps, so work of fewer steps always runs to its end.
class WorkLimit {
 public:
  using Time = std::chrono::steady_clock::time_point;
  static constexpr std::size_t kStepsPerLook = 8'000;

  // Without `end_of_optional_work`, such work counts like any other.
  explicit WorkLimit(Time deadline, std::optional<Time> end_of_optional_work = std::nullopt);
  WorkLimit(const WorkLimit&) = delete;
  WorkLimit& operator=(const WorkLimit&) = delete;
  ~WorkLimit();

 private:
  friend void spend_work(std::size_t steps);
  friend bool run_optional_work(const std::function<void()>& work);

  WorkLimit* outer_;
  Time deadline_;
  std::optional<Time> end_of_optional_work_;
  std::size_t steps_ = 0;
};

// For each loop whose length grows with both the object and the cluster. A step is about 50 ns of work.
void spend_work(std::size_t steps = 1);

// For work that the caller can do without. False if its time ran out, which ends nothing else.
bool run_optional_work(const std::function<void()>& work);

}  // namespace usher
