#include "cluster/live/confirmer.h"

#include <algorithm>
#include <utility>

#include "cluster/live/shared_reads.h"

namespace usher::cluster {
namespace {

constexpr int kConfirmWorkers = 4;

constexpr Clock::duration kRequestCost = Clock::duration(std::chrono::seconds(1)) / Confirmer::kRequestsPerSecond;

}  // namespace

Confirmer::Confirmer(kube::Client& client, Cache& cache, SourceOptions options, Clock::duration timeout)
    : client_(client), cache_(cache), options_(std::move(options)), timeout_(timeout) {
  for (int i = 0; i < kConfirmWorkers; ++i) workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

Confirmer::~Confirmer() {
  for (std::jthread& worker : workers_) worker.request_stop();
  workers_.clear();
  for (const Question& question : waiting_) question.done(nullptr);
}

void Confirmer::confirm(std::vector<ObjectName> names, std::function<void(ViewPointer)> done) {
  std::unique_lock lock(mutex_);
  if (names.size() > kMostObjects || waiting_.size() >= kMostWaiting) {
    lock.unlock();
    done(nullptr);
    return;
  }
  waiting_.push_back({std::move(names), std::move(done), Clock::now() + timeout_});
  asked_.notify_one();
}

void Confirmer::work(const std::stop_token& stop) {
  kube::Session session(client_, stop);
  for (;;) {
    std::unique_lock lock(mutex_);
    if (!asked_.wait(lock, stop, [&] { return !waiting_.empty(); }) || stop.stop_requested()) return;
    const std::vector<Question> questions = std::exchange(waiting_, {});
    lock.unlock();
    const std::vector<ViewPointer> views = answer(session, questions);
    for (std::size_t i = 0; i < questions.size(); ++i) questions[i].done(views[i]);
  }
}

std::vector<ViewPointer> Confirmer::answer(kube::Session& session, const std::vector<Question>& questions) {
  SharedReads reads(session, cache_, options_);
  for (const Question& question : questions) reads.expect(question.names);

  // Reading for ever more questions would make the answers to the first ones late.
  const Clock::time_point stop_reading_at = Clock::now() + timeout_ / 3;
  std::vector<bool> complete;
  complete.reserve(questions.size());
  for (const Question& question : questions) {
    const bool may_read = Clock::now() < stop_reading_at;
    const auto pay_for = [&](std::size_t requests) { return may_read && pay(session, requests, question.deadline); };
    complete.push_back(reads.read(question.names, question.deadline, pay_for));
  }

  std::vector<ViewPointer> views(questions.size());
  try {
    const ViewPointer view = cache_.view_with(reads.results());
    for (std::size_t i = 0; i < views.size(); ++i) views[i] = complete[i] ? view : nullptr;
  } catch (const std::exception&) {
    views.assign(views.size(), nullptr);  // an object that was read makes no sense
  }
  return views;
}

bool Confirmer::pay(kube::Session& session, std::size_t requests, Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  const Clock::time_point paid_until = std::max(paid_until_, now) + static_cast<int>(requests) * kRequestCost;
  const Clock::time_point turn = std::max(now, paid_until - kBurst * kRequestCost);
  if (turn >= deadline) return false;
  paid_until_ = paid_until;
  lock.unlock();
  // Meanwhile more questions gather, and share the next read.
  session.pause(turn - now);
  return true;
}

}  // namespace usher::cluster
