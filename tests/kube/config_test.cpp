#include "kube/config.h"

#include "kube/proxy.h"
#include "tests/kube/scratch.h"
#include "tests/support/catch.h"

namespace usher::tests {
namespace {

std::string kubeconfig_with(const std::string& cluster, const std::string& user) {
  return "current-context: a\ncontexts: [{name: a, context: {cluster: c, user: u}}]\nclusters: [{name: c, cluster: {" +
         cluster + "}}]\nusers: [{name: u, user: {" + user + "}}]\n";
}

TEST_CASE("a server's URL is taken apart", "[config]") {
  const auto [written, meant] = GENERATE(table<std::string, std::string>({
      {"https://api.example.com", "https://api.example.com:443"},
      {"api.example.com:6443", "https://api.example.com:6443"},
      {"http://localhost:8001/", "http://localhost:8001"},
      {"https://[fd00::1]", "https://[fd00::1]:443"},
      {"https://[fd00::1]:8443/k8s/clusters/c-1/", "https://[fd00::1]:8443/k8s/clusters/c-1"},
  }));
  CHECK(kube::Url::parse(written).text() == meant);
}

TEST_CASE("what is no URL is refused, and a password in it is not repeated", "[config]") {
  const std::string written = GENERATE("https://", "ftp://example.com", "https://a:port", "https://a:99999",
                                       "https://a/b c", "https://me:hunter2@example.com");
  const std::string failure = failure_of([&] { kube::Url::parse(written); });
  CHECK(mentions(failure, "URL"));
  CHECK_FALSE(mentions(failure, "hunter2"));
}

TEST_CASE("kubeconfigs merge, the first wins, and paths are relative to their own file", "[config]") {
  const Scratch scratch;
  const std::string first = scratch.write("one/config", R"(
current-context: work
contexts: [{name: work, context: {cluster: gke, user: me, namespace: ml}}]
clusters: [{name: gke, cluster: {server: "https://first.example", certificate-authority: certs/ca.crt}}]
users: null
)");
  const std::string second = scratch.write("two/config", R"(
current-context: home
contexts: [{name: home, context: {cluster: lab, user: plugin}}]
clusters:
  - {name: gke, cluster: {server: "https://second.example"}}
  - {name: lab, cluster: {server: "https://lab.example", certificate-authority-data: UEVN, tls-server-name: api}}
users:
  - {name: me, user: {tokenFile: ../token, client-certificate: /etc/me.crt, client-key: me.key, as: bob}}
  - {name: plugin, user: {exec: {command: ./bin/login, args: [--quiet], env: [{name: A, value: b}]}}}
)");
  const kube::ConfigSources sources{.kubeconfig_variable = first + "::" + scratch.path("absent") + ":" +
                                                           scratch.write("empty", "") + ":" + second};

  const kube::Config work = kube::load_config(sources, "");
  CHECK(work.server.host == "first.example");
  CHECK(work.namespace_name == "ml");
  CHECK(work.authority.file == scratch.path("one/certs/ca.crt"));
  CHECK(work.token.file == scratch.path("token"));
  CHECK(work.certificate.file == "/etc/me.crt");
  CHECK(work.key.file == scratch.path("two/me.key"));
  CHECK(work.impersonation == kube::Pairs{{"Impersonate-User", "bob"}});

  const kube::Config home = kube::load_config(sources, "home");
  CHECK(home.authority.read() == "PEM");
  CHECK(home.server_name == "api");
  CHECK(home.namespace_name == "default");
  REQUIRE(home.exec);
  CHECK(home.exec->command == scratch.path("two/bin/login"));
  CHECK(home.exec->arguments == std::vector<std::string>{"--quiet"});

  CHECK(failure_of([&] { kube::load_config(sources, "hom"); }) ==
        "the kubeconfig has no context \"hom\"; it has work, home");
}

TEST_CASE("the flag comes first, then KUBECONFIG, the home folder and the pod", "[config]") {
  const Scratch scratch;
  const auto file = [&](const std::string& name, const std::string& host) {
    return scratch.write(name, kubeconfig_with("server: " + host, ""));
  };
  file("home/.kube/config", "home.example");
  scratch.write("pod/namespace", "usher\n");
  kube::ConfigSources sources{
      file("flag", "flag.example"), file("variable", "variable.example"), scratch.path("home"), "fd00::1", "443",
      scratch.path("pod")};
  for (auto [source, host] : {std::pair{&sources.kubeconfig, "flag.example"},
                              {&sources.kubeconfig_variable, "variable.example"},
                              {&sources.home, "home.example"}}) {
    CHECK(kube::load_config(sources, "").server.host == host);
    source->clear();
  }
  const kube::Config pod = kube::load_config(sources, "");
  CHECK(pod.server.text() == "https://[fd00::1]:443");
  CHECK(pod.token.file == scratch.path("pod/token"));
  CHECK(pod.namespace_name == "usher");
  sources.service_port = "https";
  CHECK(mentions(failure_of([&] { kube::load_config(sources, ""); }), "is not an http or https URL"));
  sources.service_host.clear();
  CHECK(mentions(failure_of([&] { kube::load_config(sources, ""); }), "no cluster is configured"));
}

TEST_CASE("NO_PROXY is read as kubectl reads it", "[config]") {
  const auto [server, no_proxy, proxied] = GENERATE(table<std::string, std::string, bool>({
      {"https://api.example.com", "", true},
      {"https://api.example.com", "other.test, EXAMPLE.com", false},
      {"https://example.com", ".example.com", true},
      {"https://notexample.com", "example.com", true},
      {"https://api.example.com:6443", "*.example.com:6443", false},
      {"https://api.example.com:6443", "example.com:443", true},
      {"https://192.0.2.130", "192.0.2.128/25", false},
      {"https://192.0.2.127", "192.0.2.128/25", true},
      {"https://[2001:db8::1]", "2001:db8::/32", false},
      {"https://[2001:db8::1]", "2001:db8:0::1", false},
      {"https://api.example.com", "*", false},
      {"https://127.0.0.1", "", false},
      {"http://api.example.com", "", false},
  }));
  CAPTURE(server, no_proxy);
  const kube::ConfigSources sources{.https_proxy = "proxy.test:3128", .no_proxy = no_proxy};
  CHECK(kube::proxy_for(kube::Url::parse(server), sources).has_value() == proxied);
}

TEST_CASE("a proxy's password is sent, and never shown", "[config]") {
  const kube::Proxy proxy = kube::parse_proxy("http://ann:p%40ss@proxy.test:3128");
  CHECK(proxy.authorization == "Basic YW5uOnBAc3M=");
  CHECK(proxy.url.text() == "http://proxy.test:3128");
  CHECK_THROWS_WITH(kube::parse_proxy("socks5://ann:secret@proxy.test"), !testing::says("secret"));
}

TEST_CASE("a kubeconfig saved with a BOM and CRLF is read", "[config]") {
  const Scratch scratch;
  std::string text = "\xEF\xBB\xBF";
  for (const char c : kubeconfig_with("server: a.example", "token: t")) text += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(kube::load_config({.kubeconfig = scratch.write("config", text)}, "").token.read() == "t");
}

TEST_CASE("merges, impersonation, passwords and a plugin's settings are read as client-go reads them", "[config]") {
  const Scratch scratch;
  const auto load = [&](const std::string& cluster, const std::string& user) {
    const std::string text = "preferences: &common {server: a.example}\n" + kubeconfig_with(cluster, user);
    return kube::load_config({.kubeconfig = scratch.write("config", text)}, "");
  };
  CHECK(load("<<: *common", "").server.host == "a.example");
  CHECK(load("server: a", "as: bob, as-uid: '7', as-user-extra: {example.com/team: [a, b]}").impersonation ==
        kube::Pairs{{"Impersonate-Uid", "7"},
                    {"Impersonate-Extra-example.com%2Fteam", "a"},
                    {"Impersonate-Extra-example.com%2Fteam", "b"},
                    {"Impersonate-User", "bob"}});
  const kube::Config with_password = load("server: a", "username: a, password: b, exec: {command: login}");
  CHECK(with_password.basic_authorization == "Basic YTpi");
  CHECK_FALSE(with_password.exec);

  const kube::Config with_plugin = load(
      "server: a, disable-compression: true, extensions: [{name: client.authentication.k8s.io/exec, extension: "
      "{count: 3, fast: yes, id: '4'}}]",
      "exec: {command: login, provideClusterInfo: true}");
  CHECK_FALSE(with_plugin.compress);
  CHECK(with_plugin.exec.value().cluster_info ==
        R"({"config":{"count":3,"fast":true,"id":"4"},)"
        R"("disable-compression":true,"insecure-skip-tls-verify":false,"server":"a"})");
}

TEST_CASE("a broken kubeconfig names its fault", "[config]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"a: ]", "config:1:"},
      {"just text", "a map is expected"},
      {"", "has no current-context"},
      {"current-context: a\ncontexts: 3", "config:2:11: a list is expected"},
      {kubeconfig_with("", ""), "the cluster has no server"},
      {kubeconfig_with("server: a, certificate-authority-data: '%%%'", ""), "certificate-authority-data is not base64"},
      {kubeconfig_with("server: a, proxy-url: 'socks5://p'", ""), "only an http:// proxy"},
      {kubeconfig_with("server: a", "client-key: k"), "go together"},
      {kubeconfig_with("server: a", "auth-provider: {name: gcp}"), "exec plugin"},
      {kubeconfig_with("server: a", "exec: {args: []}"), "exec has no command"},
      {kubeconfig_with("server: a, extensions: [{name: client.authentication.k8s.io/exec, extension: &self [*self]}]",
                       "exec: {command: login, provideClusterInfo: true}"),
       "config:3:"},
      {kubeconfig_with("server: a", "token: t, username: u"), "either a token or a password"},
      {kubeconfig_with("server: a", "as-uid: '1'"), "need a user to act as"},
  }));
  const Scratch scratch;
  const std::string file = scratch.write("config", text);
  const std::string failure = failure_of([&] { kube::load_config({.kubeconfig = file}, ""); });
  CAPTURE(failure);
  CHECK(mentions(failure, cause));
}

}  // namespace
}  // namespace usher::tests
