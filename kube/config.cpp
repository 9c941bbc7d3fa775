#include "kube/config.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

#include "base/file.h"
#include "base/text.h"
#include "kube/error.h"
#include "kube/kubeconfig.h"
#include "kube/proxy.h"

namespace usher::kube {
namespace {

constexpr std::size_t kMostMaterialBytes = std::size_t{16} << 20;

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? std::string() : value;
}

std::string proxy_variable(const char* name) {
  const std::string value = variable(name);
  return value.empty() ? variable(lower(name).c_str()) : value;
}

bool file_exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

std::vector<std::string> kubeconfig_files(const ConfigSources& sources) {
  if (!sources.kubeconfig.empty()) return {sources.kubeconfig};
  std::vector<std::string> files;
  std::istringstream paths(sources.kubeconfig_variable);
  for (std::string path; std::getline(paths, path, ':');) files.push_back(path);
  if (files.empty() && !sources.home.empty()) files.push_back(sources.home + "/.kube/config");
  std::erase_if(files, [](const std::string& path) { return !file_exists(path); });
  return files;
}

Config in_cluster_config(const ConfigSources& sources) {
  const std::string& folder = sources.service_account_folder;
  const Url service{.host = sources.service_host, .port = sources.service_port};
  Config config{.server = Url::parse(service.text()),
                .authority = {.file = folder + "/ca.crt"},
                .token = {.file = folder + "/token"}};
  std::ifstream(folder + "/namespace") >> config.namespace_name;
  return config;
}

Config config_without_proxy(const ConfigSources& sources, const std::string& context) {
  if (const std::vector<std::string> files = kubeconfig_files(sources); !files.empty()) {
    return read_kubeconfigs(files, context);
  }
  if (!sources.kubeconfig_variable.empty()) {
    throw Error(fmt::format("KUBECONFIG is \"{}\", and no such file exists", sources.kubeconfig_variable));
  }
  if (!context.empty() || sources.service_host.empty() || sources.service_port.empty()) {
    throw Error("no cluster is configured: give --kubeconfig, set KUBECONFIG or write ~/.kube/config");
  }
  return in_cluster_config(sources);
}

}  // namespace

Url Url::parse(std::string_view text) {
  Url url{.tls = !text.starts_with("http://")};
  std::string_view rest = text;
  if (!url.tls || text.starts_with("https://")) rest.remove_prefix(text.find("//") + 2);
  std::string_view host = rest.substr(0, rest.find('/'));
  if (host.find('@') != std::string_view::npos) throw Error("a URL with a user or password in it is not supported");
  url.prefix = rest.substr(host.size());
  while (url.prefix.ends_with('/')) url.prefix.pop_back();
  url.port = url.tls ? "443" : "80";
  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    url.port = host.substr(colon + 1);
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  url.host = host;
  const bool port_is_sound = !url.port.empty() && url.port.size() <= 5 &&
                             url.port.find_first_not_of("0123456789") == std::string::npos &&
                             std::stoi(url.port) < 65536;
  if (host.empty() || !port_is_sound || std::ranges::any_of(text, [](unsigned char c) { return c <= ' '; })) {
    throw Error(fmt::format("\"{}\" is not an http or https URL", text));
  }
  return url;
}

std::string Url::authority() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

std::string Url::text() const { return fmt::format("{}://{}{}", tls ? "https" : "http", authority(), prefix); }

bool Url::is_loopback() const {
  in_addr address{};
  return host == "localhost" || host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 && host.starts_with("127."));
}

std::string Material::read() const {
  try {
    return file.empty() ? data : read_file(file, kMostMaterialBytes);
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
}

ConfigSources ConfigSources::from_environment(std::string kubeconfig) {
  return {.kubeconfig = std::move(kubeconfig),
          .kubeconfig_variable = variable("KUBECONFIG"),
          .home = variable("HOME"),
          .service_host = variable("KUBERNETES_SERVICE_HOST"),
          .service_port = variable("KUBERNETES_SERVICE_PORT"),
          .https_proxy = proxy_variable("HTTPS_PROXY"),
          .http_proxy = proxy_variable("HTTP_PROXY"),
          .no_proxy = proxy_variable("NO_PROXY")};
}

Config load_config(const ConfigSources& sources, const std::string& context) {
  Config config = config_without_proxy(sources, context);
  if (!config.proxy) config.proxy = proxy_for(config.server, sources);
  return config;
}

}  // namespace usher::kube
