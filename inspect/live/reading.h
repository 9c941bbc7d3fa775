#pragma once

#include <span>

#include "cluster/reader.h"

// What the commands that read a running cluster tell the user on standard error.
namespace usher::inspect::live {

// While it lives, one line of a terminal shows what the reader is reading.
class Progress {
 public:
  explicit Progress(cluster::Reader& reader);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

 private:
  cluster::Reader& reader_;
};

// Names all that the user may not read in one line, and gives any other gap its cause. A CRD that is not installed is
// not worth a word.
void print_gaps(std::span<const cluster::Gap> gaps);

}  // namespace usher::inspect::live
