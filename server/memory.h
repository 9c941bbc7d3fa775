#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace usher::server {

// A review up to this size is read with memory that its thread keeps.
inline constexpr std::size_t kUsualReviewSize = 128 << 10;

// The bytes that bodies and parsers in flight may hold together.
class MemoryBudget {
 public:
  // Each may fill the budget only so far, which leaves room for the ones after it.
  enum class Use { kLargeBody, kParser, kUsualBody };

  explicit MemoryBudget(std::size_t size) : size_(size) {}

  std::size_t used() const { return used_; }
  std::size_t ceiling(Use use) const;
  bool has_room(std::size_t bytes, Use use) const { return used_ + bytes <= ceiling(use); }

 private:
  friend class MemoryLease;

  std::size_t size_;
  std::atomic<std::size_t> used_ = 0;
};

class MemoryLease {
 public:
  explicit MemoryLease(MemoryBudget& budget) : budget_(&budget) {}
  MemoryLease(const MemoryLease&) = delete;
  MemoryLease& operator=(const MemoryLease&) = delete;
  ~MemoryLease() { release(); }

  // Failing gives up the whole lease in the same step. Otherwise rivals could all fail for the memory of one another.
  [[nodiscard]] bool grow(std::size_t bytes, MemoryBudget::Use use);
  void release() { budget_->used_ -= std::exchange(bytes_, 0); }

 private:
  MemoryBudget* budget_;
  std::size_t bytes_ = 0;
};

void tune_allocator();

}  // namespace usher::server
