#include "base/file.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace usher {

std::string read_file(const std::string& path, std::size_t limit) {
  const auto failure = [&] { return std::system_error(errno, std::generic_category(), "cannot read " + path); };
  const auto close = [](std::FILE* file) { static_cast<void>(std::fclose(file)); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
  if (!file) throw failure();

  std::string bytes;
  std::array<char, std::size_t{1} << 16U> chunk;
  while (std::feof(file.get()) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw failure();
    if (bytes.size() > limit)
      throw std::runtime_error(fmt::format("{} is larger than the limit of {} bytes", path, limit));
  }
  return bytes;
}

}  // namespace usher
