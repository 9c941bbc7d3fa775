#include "cluster/live/confirmer.h"

#include <algorithm>
#include <utility>

#include "cluster/queries.h"
#include "model/json.h"
#include "model/names.h"

namespace usher::cluster {
namespace {

constexpr int kConfirmWorkers = 4;

Collection collection_holding(model::ObjectName::Kind kind) {
  using Kind = model::ObjectName::Kind;
  switch (kind) {
    case Kind::kLocalQueue: return Collection::kLocalQueues;
    case Kind::kClusterQueue: return Collection::kClusterQueues;
    case Kind::kCohort: return Collection::kCohorts;
    case Kind::kResourceFlavor: return Collection::kFlavors;
    case Kind::kTopology: return Collection::kTopologies;
    case Kind::kVolcanoQueue: break;
  }
  return Collection::kVolcanoQueues;
}

}  // namespace

Confirmer::Confirmer(kube::Client& client, Cache& cache, Clock::duration timeout)
    : client_(client), cache_(cache), timeout_(timeout) {
  for (int i = 0; i < kConfirmWorkers; ++i) workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

Confirmer::~Confirmer() {
  for (std::jthread& worker : workers_) worker.request_stop();
  workers_.clear();
  for (const Question& question : waiting_) question.done(nullptr);
}

void Confirmer::confirm(std::vector<model::ObjectName> missing, std::function<void(ViewPointer)> done) {
  std::unique_lock lock(mutex_);
  if (missing.size() > kMostObjects || waiting_.size() >= kMostWaiting) {
    lock.unlock();
    done(nullptr);
    return;
  }
  // Questions are taken in order, so none waits for a worker past its own deadline.
  waiting_.push_back({std::move(missing), std::move(done), Clock::now() + timeout_});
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
    const auto is_told = [&](const model::ObjectName& object) { return look_up(session, object, question.deadline); };
    return std::ranges::all_of(question.missing, is_told) ? cache_.fresh_view() : nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }
}

bool Confirmer::look_up(kube::Session& session, const model::ObjectName& object, Clock::time_point deadline) {
  const Collection collection = collection_holding(object.kind);
  if (cache_.contains(collection, Store::key_of(collection, object.namespace_name, object.name))) return true;
  // No object has such a name, and ".." must not reach a path.
  if (!model::dns_subdomain_error(object.name).empty()) return true;

  const std::string version = cache_.served_version(collection);
  if (version.empty() || Clock::now() >= deadline || !may_request()) return false;
  kube::Query query = query_for(collection, {});
  if (collection == Collection::kLocalQueues) {
    if (!model::dns_subdomain_error(object.namespace_name).empty()) return false;
    query.namespace_name = object.namespace_name;
  }
  try {
    cache_.put_provisional(collection,
                           model::parse_json(session.get(query.path(version, object.name), deadline)).root());
  } catch (const kube::ApiError& error) {
    return error.object_missing;
  }
  return true;
}

bool Confirmer::may_request() {
  constexpr Clock::duration kCost = Clock::duration(std::chrono::seconds(1)) / kRequestsPerSecond;
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  const Clock::time_point paid_until = std::max(paid_until_, now) + kCost;
  if (paid_until > now + kBurst * kCost) return false;
  paid_until_ = paid_until;
  return true;
}

}  // namespace usher::cluster
