#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace usher {

// A GPU that HAMi shares among containers.
struct GpuCard {
  std::int64_t shares = 0;
  std::int64_t memory = 0;  // MiB
  std::int64_t cores = 0;   // percent
  // HAMi cuts it into MIG instances, of which one container may get several.
  bool is_partitioned = false;

  auto operator<=>(const GpuCard&) const = default;
};

inline constexpr std::string_view kHamiCardsKey = "hami.io/node-nvidia-register";

// From that annotation of a node. None if it cannot be read.
std::vector<GpuCard> read_gpu_cards(std::string_view annotation);

}  // namespace usher
