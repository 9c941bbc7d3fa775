#include "kube/gunzip.h"

#include <zlib.h>

#include <array>
#include <new>
#include <stdexcept>

namespace usher::kube {

Gunzip::Gunzip() : stream_(std::make_unique<z_stream>()) {
  if (inflateInit2(stream_.get(), 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

Gunzip::~Gunzip() { inflateEnd(stream_.get()); }

void Gunzip::feed(std::string_view zipped, const PieceReceiver& receive) {
  stream_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(zipped.data()));
  stream_->avail_in = static_cast<uInt>(zipped.size());
  std::array<char, 16384> block{};
  do {
    stream_->next_out = reinterpret_cast<Bytef*>(block.data());
    stream_->avail_out = block.size();
    const int result = inflate(stream_.get(), Z_NO_FLUSH);
    // Z_BUF_ERROR only asks for the next piece.
    if (result < 0 && result != Z_BUF_ERROR) throw std::runtime_error("the data is not gzip");
    ended_ = result == Z_STREAM_END;
    receive({block.data(), block.size() - stream_->avail_out});
  } while (!ended_ && stream_->avail_out == 0);
}

void Gunzip::finish() const {
  if (!ended_) throw std::runtime_error("the data is not gzip");
}

std::string gunzip(std::string_view zipped, std::size_t most_bytes) {
  std::string text;
  Gunzip unzipper;
  unzipper.feed(zipped, [&](std::string_view piece) {
    text += piece;
    if (text.size() > most_bytes) {
      throw std::runtime_error("it unzips to more than " + std::to_string(most_bytes >> 20U) + " MiB");
    }
  });
  unzipper.finish();
  return text;
}

}  // namespace usher::kube
