#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace usher {

// A label or annotation key that some program reads, and where that program looks for it.
struct KnownKey {
  enum class Sort { kLabel, kAnnotation, kEither };
  enum class Place {
    kPod,
    kObject,
    kObjectOrPod,
    kQueuedObject,  // what Kueue admits: see QueueSite
    kAnywhere,
  };

  std::string_view key;
  Sort sort = Sort::kEither;
  Place place = Place::kAnywhere;
  std::string_view reader;
  // Scheduling goes wrong if it is not read, so that misplacing it is an error.
  bool steers_scheduling = false;
};

std::span<const KnownKey> known_keys();
const KnownKey* find_known_key(std::string_view key);

inline constexpr std::size_t kMostEditsInTypo = 2;
// All known keys within that many edits of `key`, whatever its case, and seldom any other. In the table's order.
std::vector<const KnownKey*> known_keys_like(std::string_view key);

// Labels that nodes commonly carry.
std::span<const std::string_view> known_node_labels();

}  // namespace usher
