#pragma once

#include <chrono>

#include "kube/watch.h"

namespace usher::cluster {

using kube::Clock;

// The pace of a live source. Only tests change it.
struct Timing {
  using Milliseconds = std::chrono::milliseconds;

  kube::WatchPace watch;
  Milliseconds settle{10'000};    // the longest that readiness waits for the first lists
  Milliseconds stale{30'000};     // how long what a broken watch last saw is trusted
  Milliseconds discovery{5'000};  // between two looks for the CRDs that are not installed

  Milliseconds between_views{20};
  Milliseconds layout_quiet{50};      // topologies come several at a time
  Milliseconds nodes_quiet{1'000};    // a burst of node changes is over after this pause
  Milliseconds nodes_latest{10'000};  // or is taken as far as it got

  Milliseconds confirm{800};
};

}  // namespace usher::cluster
