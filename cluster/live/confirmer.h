#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "cluster/live/cache.h"
#include "kube/client.h"

namespace usher::cluster {

// Source::confirm() for a live cluster: reads objects from the API server, whose watches may lag.
class Confirmer {
 public:
  static constexpr std::size_t kMostObjects = 32;  // in one question
  // A longer list costs the API server too much, so there the watch is trusted.
  static constexpr std::size_t kLongestList = 200;
  static constexpr std::size_t kMostWaiting = 256;
  static constexpr int kRequestsPerSecond = 100;
  static constexpr int kBurst = 200;

  Confirmer(kube::Client& client, Cache& cache, SourceOptions options, Clock::duration timeout);
  ~Confirmer();

  void confirm(std::vector<ObjectName> names, std::function<void(ViewPointer)> done);

 private:
  struct Question {
    std::vector<ObjectName> names;
    std::function<void(ViewPointer)> done;
    Clock::time_point deadline;
  };

  void work(const std::stop_token& stop);
  ViewPointer answer(kube::Session& session, const Question& question);
  // Throws if no answer came.
  FreshRead read(kube::Session& session, const ObjectName& name, Clock::time_point deadline);
  bool needs_reading(const ObjectName& name);
  void remember_agreements(const std::vector<FreshRead>& reads);
  bool may_request();

  kube::Client& client_;
  Cache& cache_;
  const SourceOptions options_;
  const Clock::duration timeout_;

  std::mutex mutex_;
  std::condition_variable_any asked_;
  std::deque<Question> waiting_;
  Clock::time_point paid_until_;  // when the requests so far would have ended at the steady rate
  // Objects that the API server gave as the watch has them, within the last second.
  std::deque<std::pair<Clock::time_point, ObjectName>> agreed_;
  std::vector<std::jthread> workers_;
};

}  // namespace usher::cluster
