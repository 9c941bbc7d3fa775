#include "base/work_limit.h"

namespace usher {
namespace {

thread_local WorkLimit* current_work_limit = nullptr;

}  // namespace

WorkLimit::WorkLimit(std::chrono::steady_clock::time_point deadline) : deadline_(deadline) {
  current_work_limit = this;
}

WorkLimit::~WorkLimit() { current_work_limit = nullptr; }

void spend_work(std::size_t steps) {
  WorkLimit* limit = current_work_limit;
  if (limit == nullptr) return;
  limit->steps_ += steps;
  if (limit->steps_ < WorkLimit::kStepsPerLook) return;
  limit->steps_ = 0;
  if (std::chrono::steady_clock::now() >= limit->deadline_) throw OutOfTime();
}

}  // namespace usher
