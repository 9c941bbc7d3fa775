#include "kube/watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <random>
#include <utility>

namespace usher::kube {
namespace {

constexpr std::chrono::seconds kBriefThrottle{5};

// Ends a watch that was let in after a time of refusals.
class PlaceOutdated : public std::exception {};

class Watcher {
 public:
  Watcher(Session& session, const Query& query, Observer& observer, WatchPace pace)
      : session_(session), query_(query), observer_(observer), pace_(pace), pause_(pace.first) {}

  void run() {
    while (!session_.stopped()) {
      Clock::duration at_least{};
      opened_at_.reset();
      try {
        if (!place_) relist();
        follow();
      } catch (const PlaceOutdated&) {
        place_.reset();
        continue;
      } catch (const ApiError& error) {
        at_least = error.retry_after.value_or(std::chrono::seconds());
        if (error.status == kNotFound && is_listing()) return observer_.failed(WatchFailure::kAbsent, error.what());
        refused(error);
      } catch (const TimedOut& error) {
        opened_at_ ? gone_silent() : broken(error.what());
      } catch (const std::exception& error) {
        broken(error.what());
      }
      // Only a watch that lasted shows that all is well: one that ends at once must not be repeated at once.
      if (opened_at_ && Clock::now() - *opened_at_ > pace_.longest) pause_ = pace_.first;
      const auto jittered = std::uniform_int_distribution(pause_.count() / 2, pause_.count())(random_);
      session_.pause(std::max<Clock::duration>(at_least, std::chrono::milliseconds(jittered)));
      pause_ = std::min(pause_ * 2, pace_.longest);
    }
  }

 private:
  void relist() {
    ListEnd end =
        list(session_, query_, [&] { observer_.list_begins(); }, [&](const Value& object) { observer_.put(object); });
    observer_.list_ends();
    place_ = std::move(end);
    place_outdated_ = false;
    if (std::exchange(waiting_for_list_, false)) pause_ = pace_.first;
  }

  // Watches again and again, for as long as each watch runs its course.
  void follow() {
    do {
      const std::chrono::seconds length(
          std::uniform_int_distribution(pace_.length.count(), pace_.length.count() * 3 / 2)(random_));
      const std::string target =
          fmt::format("{}watch=1&resourceVersion={}&allowWatchBookmarks=true&timeoutSeconds={}",
                      query_.target(place_->version), url_escaped(place_->resource_version), length.count());
      EventStream events;
      session_.stream(
          target, Clock::now() + length + pace_.grace, [&] { opened(); },
          [&](std::string_view piece) { receive(events, piece); });
      if (Clock::now() - *opened_at_ < pace_.length / 2) return;
      pause_ = pace_.first;
      opened_at_.reset();
    } while (!session_.stopped());
  }

  void opened() {
    // What was listed before the refusals may be of any age, and only a new list tells when it is current again.
    if (place_outdated_) throw PlaceOutdated();
    opened_at_ = Clock::now();
    throttled_ = 0;
    observer_.watching(place_->version);
  }

  void receive(EventStream& events, std::string_view piece) {
    try {
      events.feed(piece, [&](const Event& event) {
        if (event.type == Event::Type::kPut) observer_.put(event.object);
        if (event.type == Event::Type::kErase) observer_.erase(event.object);
        if (!event.resource_version.empty()) place_->resource_version = event.resource_version;
      });
    } catch (...) {
      // An event is lost, and the same place would lose it again.
      place_.reset();
      throw;
    }
  }

  bool is_listing() const { return !place_ && !opened_at_; }

  void refused(const ApiError& error) {
    const bool was_listing = is_listing();
    waiting_for_list_ |= was_listing;
    // The first watch of a new CRD is throttled as a rule, and briefly.
    const bool brief = error.retry_after <= kBriefThrottle;
    if (error.status == kTooManyRequests && !was_listing && brief && ++throttled_ < 3) return;
    place_outdated_ = true;
    if (error.status != kTooManyRequests && error.status != kForbidden) place_.reset();
    observer_.failed(error.status == kForbidden ? WatchFailure::kForbidden : WatchFailure::kBroken, error.what());
  }

  void gone_silent() {
    place_.reset();
    if (!session_.stopped()) observer_.failed(WatchFailure::kSilent, "the watch has gone silent");
  }

  // A watch that was cut goes on where it was. A server that was away may be back with another history, and would
  // answer a watch from the old place with silence.
  void broken(const std::string& cause) {
    if (!opened_at_) {
      waiting_for_list_ |= !place_;
      place_.reset();
    }
    if (!session_.stopped()) observer_.failed(WatchFailure::kBroken, cause);
  }

  Session& session_;
  const Query& query_;
  Observer& observer_;
  WatchPace pace_;
  std::chrono::milliseconds pause_;
  std::minstd_rand random_{std::random_device{}()};

  std::optional<ListEnd> place_;
  std::optional<Clock::time_point> opened_at_;
  bool waiting_for_list_ = false;  // a list has failed, so the next one to succeed ends the back-off
  bool place_outdated_ = false;
  int throttled_ = 0;
};

}  // namespace

void watch(Session& session, const Query& query, Observer& observer, WatchPace pace) {
  Watcher(session, query, observer, pace).run();
}

}  // namespace usher::kube
