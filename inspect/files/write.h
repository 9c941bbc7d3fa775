#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace usher::inspect::files {

// Gives the file that `path` leads to its new bytes, all or none, and keeps its mode, group, owner and hard links.
// It refuses a read-only file, and one that no longer holds the bytes `expected`. Throws std::runtime_error with the
// path and the cause. Call it while no other thread runs, since it holds signals back.
void write(const std::string& path, std::string_view bytes, std::optional<std::string_view> expected = std::nullopt);

}  // namespace usher::inspect::files
