#include "base/work_limit.h"

namespace usher {
namespace {

thread_local WorkLimit* current_work_limit = nullptr;

}  // namespace

WorkLimit::WorkLimit(Time deadline, std::optional<Time> end_of_optional_work)
    : outer_(current_work_limit), deadline_(deadline), end_of_optional_work_(end_of_optional_work) {
  current_work_limit = this;
}

WorkLimit::~WorkLimit() { current_work_limit = outer_; }

void spend_work(std::size_t steps) {
  WorkLimit* limit = current_work_limit;
  if (limit == nullptr) return;
  limit->steps_ += steps;
  if (limit->steps_ < WorkLimit::kStepsPerLook) return;
  limit->steps_ = 0;
  if (std::chrono::steady_clock::now() >= limit->deadline_) throw OutOfTime();
}

bool run_optional_work(const std::function<void()>& work) {
  const auto end = current_work_limit == nullptr ? std::nullopt : current_work_limit->end_of_optional_work_;
  if (!end) {
    work();
    return true;
  }
  if (std::chrono::steady_clock::now() >= *end) return false;
  try {
    const WorkLimit shorter(*end);
    work();
    return true;
  } catch (const OutOfTime&) {
    return false;
  }
}

}  // namespace usher
