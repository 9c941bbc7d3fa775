#include "kube/watch.h"

#include <atomic>

#include "base/json.h"
#include "tests/kube/mock_server.h"
#include "tests/kube/scratch.h"
#include "tests/support/catch.h"

namespace usher::tests {
namespace {

using Lines = std::vector<std::string>;

kube::Query things() { return {.group = "example.com", .versions = {"v1"}, .resource = "things", .page_size = 2}; }

std::string page_of(std::string_view items, std::string_view version, std::string_view next = {}) {
  return fmt::format(R"({{"items":[{}],"metadata":{{"resourceVersion":"{}","continue":"{}"}}}})", items, version, next);
}

std::string object_at(std::string_view version) {
  return fmt::format(R"({{"metadata":{{"resourceVersion":"{}"}}}})", version);
}

std::string event_of(std::string_view type, std::string_view object) {
  return fmt::format("{{\"type\":\"{}\",\"object\":{}}}\n", type, object);
}

MockServer::Handler answer(std::string body) {
  return [body = std::move(body)](const Exchange& exchange) { exchange.respond(200, body); };
}

MockServer::Handler refuse(int status) {
  return [status](const Exchange& exchange) { exchange.refuse(status); };
}

MockServer::Handler send_events(std::string events, bool cut = false) {
  return [events = std::move(events), cut](const Exchange& exchange) {
    exchange.begin_chunks();
    exchange.chunk(events);
    cut ? exchange.cut() : exchange.chunk({});
  };
}

// Runs a watch against one answer for each request, until it asks for more. Notes each request and each call.
class Transcript : public kube::Observer {
 public:
  static Lines of(const std::vector<MockServer::Handler>& script, const kube::Query& query = things()) {
    Transcript transcript;
    std::atomic<std::size_t> step = 0;
    const MockServer server([&](const Exchange& exchange) {
      const std::size_t now = step++;
      if (now >= script.size()) return;
      transcript.note(exchange.target.substr(0, exchange.target.find("&allowWatchBookmarks=true&timeoutSeconds=")));
      script[now](exchange);
    });
    kube::Client client(server.config());
    std::jthread watcher([&](const std::stop_token& stop) {
      kube::Session session(client, stop);
      while (!session.stopped()) {
        kube::watch(session, query, transcript, {std::chrono::milliseconds(1), std::chrono::milliseconds(4)});
      }
    });
    eventually([&] { return step > script.size(); });
    watcher = {};
    return transcript.lines_;
  }

  void list_begins() override {}
  void list_ends() override { note("listed"); }
  void put(const Value& object) override {
    const std::string json = to_json(object);
    if (mentions(json, "poison")) throw std::runtime_error("unreadable");
    note("put " + json);
  }
  void erase(const Value& object) override { note("erase " + to_json(object)); }
  void watching(const std::string& version) override { note("watching " + version); }
  void failed(kube::WatchFailure fault, const std::string& /*cause*/) override {
    note(std::array{"absent", "forbidden", "silent", "broken"}.at(static_cast<std::size_t>(fault)));
  }

 private:
  void note(std::string line) {
    constexpr std::string_view kCommon = "/apis/example.com/v1/things?";
    const std::lock_guard lock(mutex_);
    lines_.push_back(line.starts_with(kCommon) ? line.substr(kCommon.size()) : std::move(line));
  }

  std::mutex mutex_;
  Lines lines_;
};

TEST_CASE("a list comes in pages, and a watch goes on from its last event or bookmark", "[watch]") {
  CHECK(Transcript::of({answer(page_of("[1],[2]", "7", "a/b=")), answer(page_of("[3]", "7")),
                        send_events(event_of("ADDED", object_at("8")) + event_of("DELETED", object_at("9"))),
                        send_events(event_of("BOOKMARK", object_at("20"))), refuse(403)}) ==
        Lines{"limit=2", "put [1]", "put [2]", "limit=2&continue=a%2Fb%3D", "put [3]", "listed",
              "watch=1&resourceVersion=7", "watching v1", "put " + object_at("8"), "erase " + object_at("9"),
              "watch=1&resourceVersion=9", "watching v1", "watch=1&resourceVersion=20", "forbidden"});
}

TEST_CASE("410 starts a list over", "[watch]") {
  CHECK(Transcript::of({answer(page_of("[1]", "7", "old")), refuse(410), answer(page_of("[2]", "9"))}) ==
        Lines{"limit=2", "put [1]", "limit=2&continue=old", "limit=2", "put [2]", "listed"});
}

TEST_CASE("a watch that has lost its place lists again", "[watch]") {
  const std::string events = GENERATE(event_of("ERROR", R"({"code":410})"), event_of("ERROR", R"({"code":504})"),
                                      event_of("ADDED", R"({"poison":1})"), std::string("not json\n"));
  CHECK(Transcript::of({answer(page_of("", "7")), send_events(events), answer(page_of("", "9"))}) ==
        Lines{"limit=2", "listed", "watch=1&resourceVersion=7", "watching v1", "broken", "limit=2", "listed"});
}

TEST_CASE("410 as a watch's status lists again", "[watch]") {
  CHECK(Transcript::of({answer(page_of("", "7")), refuse(410), answer(page_of("", "9"))}) ==
        Lines{"limit=2", "listed", "watch=1&resourceVersion=7", "broken", "limit=2", "listed"});
}

TEST_CASE("a cut watch resumes without half an event, and a server that was away is listed again", "[watch]") {
  const auto hang_up = [](const Exchange& exchange) { exchange.cut(); };
  CHECK(Transcript::of(
            {answer(page_of("", "7")), send_events(event_of("BOOKMARK", object_at("8")) + "{\"type\":", true), hang_up,
             answer(page_of("", "2"))}) == Lines{"limit=2", "listed", "watch=1&resourceVersion=7", "watching v1",
                                                 "broken", "watch=1&resourceVersion=8", "broken", "limit=2", "listed"});
}

TEST_CASE("429 is waited out, and costs no new list", "[watch]") {
  CHECK(Transcript::of({refuse(429), answer(page_of("", "7")), refuse(429), send_events("\n")}) ==
        Lines{"limit=2", "limit=2", "listed", "watch=1&resourceVersion=7", "watch=1&resourceVersion=7", "watching v1"});
}

TEST_CASE("a watch that is let in after refusals lists again before it is trusted", "[watch]") {
  const std::string from_7 = "watch=1&resourceVersion=7";
  CHECK(Transcript::of({answer(page_of("", "7")), refuse(403), refuse(403), send_events("\n"), answer(page_of("", "9")),
                        send_events("\n")}) == Lines{"limit=2", "listed", from_7, "forbidden", from_7, "forbidden",
                                                     from_7, "limit=2", "listed", "watch=1&resourceVersion=9",
                                                     "watching v1"});
}

TEST_CASE("Retry-After is obeyed", "[watch]") {
  const auto start = kube::Clock::now();
  Transcript::of({answer(page_of("", "7")), [](const Exchange& e) { e.respond(429, "", "Retry-After: 1\r\n"); }});
  CHECK(kube::Clock::now() - start >= std::chrono::seconds(1));
}

TEST_CASE("a list that is forbidden, or is no list, is tried again", "[watch]") {
  CHECK(Transcript::of({refuse(403), answer("{}"), answer(page_of("", "7"))}) ==
        Lines{"limit=2", "forbidden", "limit=2", "broken", "limit=2", "listed"});
}

TEST_CASE("a resource is absent only if no version of it is served", "[watch]") {
  kube::Query query = things();
  query.versions = {"v2", "v1"};
  const auto no_page = [](const Exchange& exchange) { exchange.respond(404, "404 page not found\n"); };
  const std::string v2 = "/apis/example.com/v2/things?limit=2";
  CHECK(Transcript::of({no_page, no_page, no_page, answer(page_of("", "7")), send_events("\n")}, query) ==
        Lines{v2, "limit=2", "absent", v2, "limit=2", "listed", "watch=1&resourceVersion=7", "watching v1"});
}

TEST_CASE("events survive being split anywhere", "[watch]") {
  const std::string large = fmt::format(R"({{"text":"{}"}})", std::string(40'000, 'x'));
  const std::string events = event_of("ADDED", object_at("8")) + event_of("MODIFIED", large);
  const std::size_t size = GENERATE(7U, 1000U, 50'000U);
  const auto in_pieces = [&](const Exchange& exchange) {
    exchange.begin_chunks();
    for (std::size_t at = 0; at < events.size(); at += size) exchange.chunk(events.substr(at, size));
    exchange.chunk({});
  };
  CHECK(Transcript::of({answer(page_of("", "7")), in_pieces}) == Lines{"limit=2", "listed", "watch=1&resourceVersion=7",
                                                                       "watching v1", "put " + object_at("8"),
                                                                       "put " + large});
}

TEST_CASE("a page's objects are handed on one by one, wherever it is split", "[watch]") {
  const std::string first = R"({"kind":"A","text":"]}\"\\","items":[{},[]]})";
  const std::string page = fmt::format(
      R"({{"kind":"ThingList","other":[{{}}],"apiVersion":"v1", "items" : [ {} , {{"a":1}}],"metadata":{{"continue":"c"}}}})",
      first);
  for (std::size_t split = 0; split <= page.size(); ++split) {
    Lines objects;
    const auto note = [&](const Value& object) { objects.push_back(to_json(object)); };
    kube::PageStream stream;
    stream.feed(page.substr(0, split), note);
    CHECK(objects.empty() == (split < page.find(first) + first.size()));
    stream.feed(page.substr(split), note);
    CHECK(stream.finish().next == "c");
    CHECK(objects == Lines{first, R"({"a":1,"apiVersion":"v1","kind":"Thing"})"});
  }
}

TEST_CASE("a page that is cut starts its list over, and one without end is no list", "[watch]") {
  const std::string page = page_of(R"({"kind":"A"})", "7");
  const std::string put = R"(put {"kind":"A"})";
  CHECK(Transcript::of({send_events(page.substr(0, 25), true), answer(page.substr(0, 25)), answer(page)}) ==
        Lines{"limit=2", put, "limit=2", put, "broken", "limit=2", put, "listed"});
}

TEST_CASE("an event without end is refused", "[watch]") {
  kube::EventStream stream;
  const std::string piece(kube::kMostObjectBytes + 1, 'x');
  CHECK(failure_of([&] { stream.feed(piece, {}); }) == "an event is larger than 16 MiB");
}

TEST_CASE("a missing object is told from a missing resource", "[watch]") {
  CHECK(kube::read_failure(404, R"({"kind":"Status","message":"things \"a\" not found"})").object_missing);
  CHECK_FALSE(kube::read_failure(404, "404 page not found\n").object_missing);
  CHECK_FALSE(
      kube::read_failure(404, R"({"kind":"Status","message":"the server could not find the requested resource"})")
          .object_missing);
}

}  // namespace
}  // namespace usher::tests
