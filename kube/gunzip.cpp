#include "kube/gunzip.h"

#include <zlib.h>

#include <array>
#include <new>
#include <stdexcept>

namespace usher::kube {

std::string gunzip(std::string zipped, std::size_t most_bytes) {
  z_stream stream{};
  if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  stream.next_in = reinterpret_cast<Bytef*>(zipped.data());
  stream.avail_in = static_cast<uInt>(zipped.size());
  std::string text;
  std::array<char, 16384> block{};
  int result = Z_OK;
  while (result == Z_OK && text.size() <= most_bytes) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    result = inflate(&stream, Z_NO_FLUSH);
    text.append(block.data(), block.size() - stream.avail_out);
  }
  inflateEnd(&stream);
  if (text.size() > most_bytes) {
    throw std::runtime_error("it unzips to more than " + std::to_string(most_bytes >> 20U) + " MiB");
  }
  if (result != Z_STREAM_END) throw std::runtime_error("the data is not gzip");
  return text;
}

}  // namespace usher::kube
