#pragma once

#include <atomic>
#include <list>
#include <thread>

#include "cluster/live/cache.h"
#include "kube/client.h"

namespace usher::cluster {

// Feeds a cache with a watch of each collection that the cluster has. One more thread looks out for the others.
class Watches {
 public:
  Watches(kube::Client& client, Cache& cache, const SourceOptions& options, const Timing& timing);
  ~Watches();

 private:
  struct Watch {
    const Collection* collection = nullptr;
    kube::Query query;
    std::atomic<bool> running = false;
    std::jthread thread;
  };

  void start(Watch& watch);
  void start_those_served(kube::Session& session, bool is_first_look);

  kube::Client& client_;
  Cache& cache_;
  const Timing timing_;
  std::list<Watch> watches_;
  std::jthread lookout_;
};

}  // namespace usher::cluster
