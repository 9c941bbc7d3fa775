#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib names it.

namespace usher::kube {

using PieceReceiver = std::function<void(std::string_view piece)>;

// Unzips data piece by piece. Both calls throw std::runtime_error for data that is not gzip.
class Gunzip {
 public:
  Gunzip();
  ~Gunzip();

  void feed(std::string_view zipped, const PieceReceiver& receive);
  void finish() const;

 private:
  std::unique_ptr<z_stream_s> stream_;
  bool ended_ = false;
};

// Throws std::runtime_error for data that is not gzip, or that unzips to more than `most_bytes`.
std::string gunzip(std::string_view zipped, std::size_t most_bytes);

}  // namespace usher::kube
