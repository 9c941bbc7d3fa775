#include "kube/client.h"

#include "kube/base64.h"
#include "kube/error.h"
#include "tests/kube/mock_server.h"
#include "tests/kube/scratch.h"
#include "tests/support/catch.h"

namespace usher::tests {
namespace {

void echo_head(const Exchange& exchange) { exchange.respond(200, exchange.head); }

kube::Clock::time_point in_a_moment() { return kube::Clock::now() + std::chrono::milliseconds(100); }

kube::Config with_plugin(const MockServer& server, const std::string& script) {
  kube::Config config = server.config();
  config.exec = {.api_version = "client.authentication.k8s.io/v1", .command = "sh", .arguments = {"-c", script}};
  return config;
}

// Its tokens are t1, t2 and so on.
std::string counting_plugin(const Scratch& scratch, const std::string& expiry) {
  return fmt::format(
      R"(echo >> {0}; printf '{{"status": {{"token": "t%s", "expirationTimestamp": "{1}"}}}}' $(wc -l < {0}))",
      scratch.path("runs"), expiry);
}

TEST_CASE("a token file is read for each request, on one connection", "[client]") {
  const MockServer server(echo_head);
  const Scratch scratch;
  kube::Config config = server.config();
  config.token.file = scratch.write("token", "old\n");
  config.server.prefix = "/k8s";
  kube::Client client(config);
  kube::Session session(client);
  CHECK(mentions(session.get("/a"), "Authorization: Bearer old\r\n"));
  scratch.write("token", "new");
  CHECK(mentions(session.get("/b"), "Authorization: Bearer new\r\n"));
  CHECK(server.targets() == std::vector<std::string>{"/k8s/a", "/k8s/b"});
  CHECK(server.connections() == 1);
}

TEST_CASE("a connection that the server has closed is replaced", "[client]") {
  const MockServer server([](const Exchange& exchange) {
    exchange.respond(200, "fine");
    exchange.cut();
  });
  kube::Client client(server.config());
  kube::Session session(client);
  CHECK(session.get("/") == "fine");
  CHECK(session.get("/") == "fine");
  CHECK(server.connections() == 2);
}

TEST_CASE("a request ends at its deadline, or at a stop", "[client]") {
  const MockServer server([](const Exchange& exchange) { exchange.closed(); });
  kube::Client client(server.config());
  CHECK(mentions(failure_of([&] { kube::Session(client).get("/", in_a_moment()); }), "no answer came in time"));

  std::string failure;
  std::jthread asker(
      [&](const std::stop_token& stop) { failure = failure_of([&] { kube::Session(client, stop).get("/late"); }); });
  REQUIRE(eventually([&] { return server.count("/late") == 1; }));
  asker = {};
  CHECK(mentions(failure, "cannot reach http://127.0.0.1:"));
}

TEST_CASE("an answer that is cut short or is not HTTP is an error", "[client]") {
  const std::string answer = GENERATE("HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nabc", "SSH-2.0\r\n\r\n", "");
  const MockServer server([&](const Exchange& exchange) {
    exchange.write(answer);
    exchange.cut();
  });
  kube::Client client(server.config());
  CHECK_THROWS_AS(kube::Session(client).get("/"), kube::Error);
}

TEST_CASE("a proxy is asked for a tunnel, and sees no token in the clear", "[client]") {
  const MockServer server([](const Exchange& exchange) {
    exchange.asks("CONNECT ") ? exchange.write("HTTP/1.1 200 OK\r\n\r\n") : echo_head(exchange);
  });
  kube::Config config = server.config();
  config.proxy = kube::Proxy{config.server};
  config.token.data = "secret";
  kube::Client client(config);
  CHECK_FALSE(mentions(kube::Session(client).get("/a"), "secret"));
  CHECK(server.targets() == std::vector<std::string>{config.server.authority(), "/a"});
}

TEST_CASE("a read is tried again where client-go would", "[client]") {
  const auto [status, header, requests] = GENERATE(table<int, std::string, std::size_t>(
      {{429, "", 3}, {503, "Retry-After: 0\r\n", 3}, {0, "", 3}, {500, "", 1}, {403, "Retry-After: 0\r\n", 1}}));
  std::atomic<int> seen = 0;
  const MockServer server([&, status = status, header = header](const Exchange& exchange) {
    if (++seen > 2) return exchange.respond(200, "well");
    status == 0 ? exchange.cut() : exchange.respond(status, "", header);
  });
  kube::Client client(server.config());
  kube::Session session(client);
  if (requests > 1) {
    CHECK(session.get("/a") == "well");
  } else {
    CHECK_THROWS_AS(session.get("/a"), kube::ApiError);
  }
  CHECK(server.count("/a") == requests);
}

TEST_CASE("a command asks for gzip, and unzips the answer", "[client]") {
  const MockServer server([](const Exchange& exchange) {
    if (!exchange.asks("Accept-Encoding: gzip")) return exchange.refuse(400);
    exchange.respond(200, kube::decode_base64("H4sIAAAAAAAAA6uuBQBDv6ajAgAAAA=="), "Content-Encoding: gzip\r\n");
  });
  kube::Client client(server.config(), kube::Caller::kCommand);
  CHECK(kube::Session(client).get("/a") == "{}");
}

TEST_CASE("a password is sent, and gzip is not asked for if the kubeconfig says so", "[client]") {
  const MockServer server(echo_head);
  kube::Config config = server.config();
  config.compress = false;
  config.basic_authorization = "Basic YTpi";
  kube::Client client(config, kube::Caller::kCommand);
  const std::string head = kube::Session(client).get("/a");
  CHECK(mentions(head, "Authorization: Basic YTpi\r\n"));
  CHECK_FALSE(mentions(head, "gzip"));
}

TEST_CASE("a request may be made while another's answer is being read", "[client]") {
  const MockServer server([](const Exchange& exchange) { exchange.respond(200, exchange.target); });
  kube::Client client(server.config());
  kube::Session session(client);
  std::string read;
  session.get_in_pieces("/outer", session.usual_deadline(), kube::Detail::kWhole,
                        [&](std::string_view piece) { read = session.get("/inner").append(piece); });
  CHECK(read == "/inner/outer");
}

TEST_CASE("a plugin runs again only when its token has expired", "[client]") {
  const auto [expiry, second] = GENERATE(table<std::string, std::string>({
      {"2199-01-01T00:00:00Z", "Bearer t1"},
      {"9999-12-31T23:59:59Z", "Bearer t1"},
      {"2001-01-01T00:00:00.25+02:00", "Bearer t2"},
  }));
  const MockServer server(echo_head);
  const Scratch scratch;
  kube::Client client(with_plugin(server, counting_plugin(scratch, expiry)));
  CHECK(mentions(kube::Session(client).get("/"), "Bearer t1"));
  CHECK(mentions(kube::Session(client).get("/"), second));
}

TEST_CASE("a 401 runs the plugin again, once", "[client]") {
  const MockServer server([](const Exchange& exchange) {
    exchange.asks("Bearer t2") && exchange.target == "/" ? exchange.respond(200, "in") : exchange.refuse(401);
  });
  const Scratch scratch;
  kube::Client client(with_plugin(server, counting_plugin(scratch, "2199-01-01T00:00:00Z")));
  CHECK(kube::Session(client).get("/") == "in");
  CHECK(failure_of([&] { kube::Session(client).get("/never"); }) == "the API server answered 401: no");
  CHECK(server.count("/never") == 2);
}

TEST_CASE("a plugin gets its variables and KUBERNETES_EXEC_INFO", "[client]") {
  const MockServer server(echo_head);
  const Scratch scratch;
  kube::Config config =
      with_plugin(server, R"(echo "$KUBERNETES_EXEC_INFO" > "$OUT"; echo '{"status":{"token":"t"}}')");
  config.exec->environment = {{"OUT", scratch.path("info")}};
  config.exec->cluster_info = R"({"server":"s"})";
  kube::Client client(config);
  kube::Session(client).get("/");
  CHECK(kube::Material{.file = scratch.path("info")}.read() ==
        R"({"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential",)"
        R"("spec":{"cluster":{"server":"s"},"interactive":false}})"
        "\n");
}

TEST_CASE("a plugin that fails or hangs is named, and holds up nobody", "[client]") {
  const MockServer server(echo_head);
  const auto failure = [&](const kube::Config& config, kube::Clock::time_point deadline) {
    kube::Client client(config);
    return failure_of([&] { kube::Session(client).get("/", deadline); });
  };
  const auto patient = kube::Clock::now() + std::chrono::seconds(50);
  CHECK(failure(with_plugin(server, "exit 3"), patient) == "the credential plugin sh failed: it exited with status 3");
  CHECK(mentions(failure(with_plugin(server, "echo secret"), patient), "wrote no ExecCredential"));
  CHECK(failure(with_plugin(server, "exec sleep 600"), in_a_moment()) ==
        "the credential plugin sh has not answered yet");
  kube::Config absent = server.config();
  absent.exec = {.command = "usher-has-no-such-plugin", .install_hint = "install it"};
  CHECK(mentions(failure(absent, patient), "No such file or directory; install it"));
  CHECK(server.targets().empty());
}

TEST_CASE("credentials that cannot be read fail at the start", "[client]") {
  const Scratch scratch;
  const auto failure = [](const kube::Config& config) {
    return failure_of([&] { const kube::Client client(config); });
  };
  CHECK(mentions(failure({.authority = {.data = "junk"}}), "the certificate authority is not a certificate"));
  CHECK(mentions(failure({.verify = false, .token = {.file = scratch.path("gone")}}), "gone: No such file"));
  CHECK(mentions(failure({.verify = false, .certificate = {.data = "junk"}}), "the client certificate is not"));
}

}  // namespace
}  // namespace usher::tests
