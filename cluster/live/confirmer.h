#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "cluster/live/cache.h"
#include "kube/client.h"

namespace usher::cluster {

// Source::confirm() for a live cluster: reads objects from the API server, whose watches may lag. The questions that
// wait together share their reads, and each read starts after its questions were asked.
class Confirmer {
 public:
  static constexpr std::size_t kMostObjects = 32;  // in one question
  static constexpr std::size_t kMostWaiting = 4096;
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
  // One view or null for each question.
  std::vector<ViewPointer> answer(kube::Session& session, const std::vector<Question>& questions);
  // Waits until the rate allows this many requests. False if that would be too late.
  bool pay(kube::Session& session, std::size_t requests, Clock::time_point deadline);

  kube::Client& client_;
  Cache& cache_;
  const SourceOptions options_;
  const Clock::duration timeout_;

  std::mutex mutex_;
  std::condition_variable_any asked_;
  std::vector<Question> waiting_;
  Clock::time_point paid_until_;  // when the requests so far would have ended at the steady rate
  std::vector<std::jthread> workers_;
};

}  // namespace usher::cluster
