#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace usher::kube {

using Pairs = std::vector<std::pair<std::string, std::string>>;

struct Url {
  bool tls = true;
  std::string host;
  std::string port;
  std::string prefix;  // the path, without a final slash

  // Without a scheme it is https. Throws Error.
  static Url parse(std::string_view text);
  std::string authority() const;
  std::string text() const;
  bool is_loopback() const;
};

struct Proxy {
  Url url;
  std::string authorization;  // for the header Proxy-Authorization; empty without a user
};

// Given in the kubeconfig itself, or in a file that may be replaced at any time.
struct Material {
  std::string data;
  std::string file;

  bool empty() const { return data.empty() && file.empty(); }
  // Throws Error.
  std::string read() const;
};

struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> arguments;
  Pairs environment;
  std::string install_hint;
  bool may_ask_user = true;
  std::string cluster_info;  // JSON; empty unless the plugin asks for it
};

// How to reach one API server, and as whom.
struct Config {
  Url server;
  std::optional<Proxy> proxy;
  Material authority;  // empty: the system's
  bool verify = true;
  std::string server_name;  // in the certificate, where that is not the host
  bool compress = true;

  Material token;
  Material certificate;
  Material key;
  std::optional<ExecPlugin> exec;
  Pairs impersonation;              // headers
  std::string basic_authorization;  // the header for a user name and password

  std::string namespace_name = "default";
};

// Where a Config may come from, in the order of the fields.
struct ConfigSources {
  std::string kubeconfig;
  std::string kubeconfig_variable;  // paths with colons between
  std::string home;
  std::string service_host;
  std::string service_port;
  std::string service_account_folder = "/var/run/secrets/kubernetes.io/serviceaccount";

  std::string https_proxy;
  std::string http_proxy;
  std::string no_proxy;

  static ConfigSources from_environment(std::string kubeconfig);
};

// As kubectl would. An empty `context` is the current one. Throws Error.
Config load_config(const ConfigSources& sources, const std::string& context);

}  // namespace usher::kube
