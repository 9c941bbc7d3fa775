#include "cluster/live/confirmer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/names.h"
#include "cluster/queries.h"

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
  // Questions are taken in order, so none waits for a worker past its own deadline.
  waiting_.push_back({std::move(names), std::move(done), Clock::now() + timeout_});
  asked_.notify_one();
}

void Confirmer::work(const std::stop_token& stop) {
  kube::Session session(client_, stop);
  for (;;) {
    std::unique_lock lock(mutex_);
    if (!asked_.wait(lock, stop, [&] { return !waiting_.empty(); }) || stop.stop_requested()) return;
    const Question question = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    question.done(answer(session, question));
  }
}

ViewPointer Confirmer::answer(kube::Session& session, const Question& question) {
  try {
    std::vector<FreshRead> reads;
    for (const ObjectName& name : question.names) {
      if (needs_reading(name)) reads.push_back(read(session, name, question.deadline));
    }
    ViewPointer view = cache_.view_with(reads);
    remember_agreements(reads);
    return view;
  } catch (const std::exception&) {
    return nullptr;
  }
}

bool Confirmer::needs_reading(const ObjectName& name) {
  if (name.name.empty() && cache_.count(name) > kLongestList) return false;
  // No object has such a name, and ".." must not reach a path.
  if (!name.name.empty() && !dns_subdomain_error(name.name).empty()) return false;

  // A flood of denials must not use up the rate, or the rest of it would be admitted.
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  while (!agreed_.empty() && agreed_.front().first < now - std::chrono::seconds(1)) agreed_.pop_front();
  const bool is_flood = paid_until_ > now + (kBurst / 2 * kRequestCost);
  return !is_flood || std::ranges::none_of(agreed_, [&](const auto& entry) { return entry.second == name; });
}

void Confirmer::remember_agreements(const std::vector<FreshRead>& reads) {
  const std::lock_guard lock(mutex_);
  for (const FreshRead& read : reads) {
    const bool is_absence = !read.name.name.empty() && read.objects.empty();
    if (read.agrees_with_watch && !is_absence) agreed_.emplace_back(Clock::now(), read.name);
  }
}

FreshRead Confirmer::read(kube::Session& session, const ObjectName& name, Clock::time_point deadline) {
  const std::string version = cache_.served_version(*name.collection);
  if (version.empty() || Clock::now() >= deadline || !may_request()) throw kube::Error("not asked");
  kube::Query query = query_for(*name.collection, options_);
  if (name.collection->scope == Collection::Scope::kNamespace) {
    if (!dns_subdomain_error(name.namespace_name).empty()) throw kube::Error("no such namespace");
    query.namespace_name = name.namespace_name;
  }
  FreshRead fresh{name};
  const auto keep = [&](const Value& object) { fresh.objects.emplace_back().copy(nullptr, {}, object); };
  if (name.name.empty()) {
    const std::string target = fmt::format("{}limit={}", query.target(version), 2 * kLongestList);
    if (!kube::read_page(session.get(target, deadline), keep).next.empty()) throw kube::Error("the list is too long");
    return fresh;
  }
  try {
    fresh.objects.push_back(parse_json(session.get(query.path(version, name.name), deadline)));
  } catch (const kube::ApiError& error) {
    if (!error.object_missing) throw;
  }
  return fresh;
}

bool Confirmer::may_request() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  const Clock::time_point paid_until = std::max(paid_until_, now) + kRequestCost;
  if (paid_until > now + kBurst * kRequestCost) return false;
  paid_until_ = paid_until;
  return true;
}

}  // namespace usher::cluster
