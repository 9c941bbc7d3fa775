#include "server/memory.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace usher::server {

std::size_t MemoryBudget::ceiling(Use use) const {
  switch (use) {
    case Use::kLargeBody: return size_ / 2;
    case Use::kParser: return size_ - size_ / 8;
    case Use::kUsualBody: break;
  }
  return size_;
}

bool MemoryLease::grow(std::size_t bytes, MemoryBudget::Use use) {
  std::size_t used = budget_->used_;
  bool fits = false;
  do {
    fits = used + bytes <= budget_->ceiling(use);
  } while (!budget_->used_.compare_exchange_weak(used, fits ? used + bytes : used - bytes_));
  bytes_ = fits ? bytes_ + bytes : 0;
  return fits;
}

void tune_allocator() {
#ifdef __GLIBC__
  // Left alone, glibc learns from one large review to keep blocks of that size.
  mallopt(M_MMAP_THRESHOLD, 256 << 10);
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
  // Each request's buffers would make it empty its fast bins again.
  mallopt(M_MXFAST, 0);
#endif
}

}  // namespace usher::server
