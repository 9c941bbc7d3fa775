#include "inspect/files/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>

#include "base/file.h"

namespace usher::inspect::files {
namespace {

constexpr std::size_t kLargestManifest = std::size_t{64} << 20U;

// Not through /dev/stdin, which cannot be opened when it is a socket.
std::string read_standard_input() {
  std::string bytes;
  std::array<char, BUFSIZ> chunk{};
  while (std::feof(stdin) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), stdin));
    if (std::ferror(stdin) != 0) throw std::system_error(errno, std::generic_category(), "cannot read standard input");
    if (bytes.size() > kLargestManifest) {
      throw std::runtime_error(fmt::format("standard input is larger than the limit of {} bytes", kLargestManifest));
    }
  }
  return bytes;
}

}  // namespace

std::string read(const Path& path) {
  return path.is_standard_input() ? read_standard_input() : read_file(path.path, kLargestManifest);
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code unreadable;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, unreadable);
  return absolute_path(unreadable ? path : real);
}

bool is_there(const std::filesystem::path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path, unreadable);
}

bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

}  // namespace usher::inspect::files
