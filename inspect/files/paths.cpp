#include "inspect/files/paths.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <unordered_set>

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

bool write_like(int file, std::string_view bytes, const struct stat& like) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  // Only root may give a file away; for others it becomes theirs, as in an editor. Any member may keep its group.
  const bool owned = ::fchown(file, like.st_uid, like.st_gid) == 0 ||
                     ::fchown(file, static_cast<uid_t>(-1), like.st_gid) == 0 || errno == EPERM || errno == EINVAL;
  return owned && ::fchmod(file, like.st_mode & ALLPERMS) == 0 && ::fsync(file) == 0;
}

}  // namespace

std::string read(const Path& path) {
  return path.is_standard_input() ? read_standard_input() : read_file(path.path, kLargestManifest);
}

void replace(const std::string& path, std::string_view bytes) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  struct stat status{};
  if (error || ::stat(target.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    throw std::runtime_error(fmt::format("cannot write {}: it is not a regular file", path));
  }
  // A rename needs no right to the file itself, and root has every right.
  if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || ::access(target.c_str(), W_OK) != 0) {
    throw std::runtime_error(fmt::format("{} is read-only, so it is left as it is; --diff shows the repairs", path));
  }
  std::string temporary = target.parent_path() / ".usher-XXXXXX";
  const int file = ::mkstemp(temporary.data());
  if (file < 0) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  const bool written = write_like(file, bytes, status);
  if (::close(file) == 0 && written && std::rename(temporary.c_str(), target.c_str()) == 0) return;
  const int cause = errno;
  ::unlink(temporary.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path);
}

}  // namespace usher::inspect::files
