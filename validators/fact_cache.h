#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <utility>
#include <vector>

namespace usher::validators {

// Keeps what a function returned, once for each row. A function gets its column when the program starts.
class FactCache {
 public:
  explicit FactCache(std::size_t rows) : cells_(rows * columns_, nullptr, &arena_) {}
  FactCache(const FactCache&) = delete;
  FactCache& operator=(const FactCache&) = delete;
  ~FactCache() {
    while (last_ != nullptr) std::exchange(last_, last_->earlier)->~Cell();
  }

  template <auto kFunction, class... Arguments>
  const auto& get(std::size_t row, const Arguments&... arguments) {
    using Filled = CellWith<decltype(kFunction(arguments...))>;
    Cell*& cell = cells_[(row * columns_) + kColumn<kFunction>];
    if (cell == nullptr) [[unlikely]] {
      cell = new (arena_.allocate(sizeof(Filled), alignof(Filled))) Filled([&] { return kFunction(arguments...); });
      cell->earlier = std::exchange(last_, cell);
    }
    return static_cast<Filled*>(cell)->fact;
  }

 private:
  struct Cell {
    virtual ~Cell() = default;
    Cell* earlier = nullptr;
  };
  template <class Fact>
  struct CellWith final : Cell {
    explicit CellWith(const auto& work_out) : fact(work_out()) {}
    Fact fact;
  };

  static inline constinit std::size_t columns_ = 0;
  template <auto kFunction>
  static inline const std::size_t kColumn = columns_++;

  // Enough for the facts of a usual workload, which then cost no allocation.
  std::array<std::byte, 4096> room_;
  std::pmr::monotonic_buffer_resource arena_{room_.data(), room_.size()};
  std::pmr::vector<Cell*> cells_;
  Cell* last_ = nullptr;
};

}  // namespace usher::validators
