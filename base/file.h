#pragma once

#include <string>

namespace usher {

// A file's bytes. Throws std::runtime_error with the path and the cause, also past `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit = std::size_t{64} << 20);

}  // namespace usher
