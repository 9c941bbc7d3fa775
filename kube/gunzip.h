#pragma once

#include <cstddef>
#include <string>

namespace usher::kube {

// Throws std::runtime_error for data that is not gzip, or that unzips to more than `most_bytes`.
std::string gunzip(std::string zipped, std::size_t most_bytes);

}  // namespace usher::kube
