#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace usher::inspect::files {

// Runs `task` on each job that has no `failure` yet. What it throws becomes that job's failure.
template <class Job, class Task>
void on_all_cores(std::vector<Job>& jobs, const Task& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < jobs.size(); at = next++) {
      try {
        if (jobs[at].failure.empty()) task(jobs[at]);
      } catch (const std::exception& error) {
        jobs[at].failure = error.what();
      }
    }
  };
  std::vector<std::jthread> others;
  while (others.size() + 1 < std::min<std::size_t>(jobs.size(), std::thread::hardware_concurrency())) {
    others.emplace_back(work);
  }
  work();
}

}  // namespace usher::inspect::files
