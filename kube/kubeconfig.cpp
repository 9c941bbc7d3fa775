#include "kube/kubeconfig.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <map>

#include "kube/base64.h"
#include "kube/error.h"
#include "kube/proxy.h"

namespace usher::kube {
namespace {

constexpr int kMostExtensionValues = 1000;

// A map of a kubeconfig, which may be absent.
class Section {
 public:
  Section(const YAML::Node& node, std::string file) : node_(node), file_(std::move(file)) {}

  bool exists() const { return node_.IsDefined() && !node_.IsNull(); }
  Section operator[](const std::string& key) const {
    if (exists() && !node_.IsMap()) fail("a map is expected here");
    return {exists() ? node_[key] : YAML::Node(), file_};
  }

  std::string text() const {
    if (exists() && !node_.IsScalar()) fail("text is expected here");
    return exists() ? node_.Scalar() : std::string();
  }
  bool is_true() const { return exists() && node_.as<bool>(false); }

  std::vector<Section> items() const {
    std::vector<Section> items;
    if (!exists()) return items;
    if (!node_.IsSequence()) fail("a list is expected here");
    for (const YAML::Node& item : node_) items.emplace_back(item, file_);
    return items;
  }

  std::string path() const {
    if (text().empty()) return {};
    return (std::filesystem::absolute(file_).parent_path() / text()).lexically_normal().string();
  }

  // `key`-data in base64, or else the file that `key` names.
  Material material(const std::string& key) const {
    const Section data = (*this)[key + "-data"];
    const std::string encoded = data.text();
    if (encoded.empty()) return {.file = (*this)[key].path()};
    try {
      return {.data = decode_base64(encoded)};
    } catch (const std::runtime_error&) {
      data.fail(key + "-data is not base64");
    }
  }

  template <class T>
  T parsed(T (*parse)(std::string_view)) const {
    const std::string written = text();
    try {
      return parse(written);
    } catch (const Error& error) {
      fail(error.what());
    }
  }

  // Takes each value from `room`, since an alias may hold itself.
  nlohmann::json json(int& room) const {
    if (--room < 0) fail(fmt::format("an extension may hold at most {} values", kMostExtensionValues));
    if (!exists()) return nullptr;
    if (node_.IsScalar()) return text();
    nlohmann::json value = node_.IsMap() ? nlohmann::json::object() : nlohmann::json::array();
    for (const auto& entry : node_) {
      if (node_.IsMap()) {
        value[entry.first.Scalar()] = Section(entry.second, file_).json(room);
      } else {
        value.push_back(Section(entry, file_).json(room));
      }
    }
    return value;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    if (!exists()) throw Error(fmt::format("{}: {}", file_, cause));
    throw Error(fmt::format("{}:{}:{}: {}", file_, node_.Mark().line + 1, node_.Mark().column + 1, cause));
  }

 private:
  YAML::Node node_;
  std::string file_;
};

Section load_section(const std::string& file) {
  try {
    return {YAML::Load(Material{.file = file}.read()), file};
  } catch (const YAML::Exception& error) {
    throw Error(fmt::format("{}:{}:{}: {}", file, error.mark.line + 1, error.mark.column + 1, error.msg));
  }
}

// `kind` is cluster, context or user.
Section find_named(const std::vector<Section>& files, const std::string& kind, const std::string& name) {
  std::vector<std::string> names;
  for (const Section& file : files) {
    for (const Section& entry : file[kind + "s"].items()) {
      if (entry["name"].text() == name) return entry[kind];
      names.push_back(entry["name"].text());
    }
  }
  throw Error(fmt::format("the kubeconfig has no {} \"{}\"{}{}", kind, name, names.empty() ? "" : "; it has ",
                          fmt::join(names, ", ")));
}

void read_cluster(const Section& cluster, Config& config) {
  if (cluster["server"].text().empty()) cluster.fail("the cluster has no server");
  config.server = cluster["server"].parsed(Url::parse);
  config.authority = cluster.material("certificate-authority");
  config.verify = !cluster["insecure-skip-tls-verify"].is_true();
  config.server_name = cluster["tls-server-name"].text();
  if (const Section proxy = cluster["proxy-url"]; !proxy.text().empty()) config.proxy = proxy.parsed(parse_proxy);
}

std::string cluster_info(const Section& cluster, const Config& config) {
  nlohmann::json info{{"server", cluster["server"].text()}, {"insecure-skip-tls-verify", !config.verify}};
  if (!config.authority.empty()) info["certificate-authority-data"] = encode_base64(config.authority.read());
  for (const char* key : {"tls-server-name", "proxy-url"}) {
    if (cluster[key].exists()) info[key] = cluster[key].text();
  }
  for (const Section& extension : cluster["extensions"].items()) {
    if (extension["name"].text() != "client.authentication.k8s.io/exec") continue;
    int room = kMostExtensionValues;
    info["config"] = extension["extension"].json(room);
  }
  return info.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

ExecPlugin read_exec(const Section& exec) {
  ExecPlugin plugin{.api_version = exec["apiVersion"].text(),
                    .command = exec["command"].text(),
                    .install_hint = exec["installHint"].text(),
                    .may_ask_user = exec["interactiveMode"].text() != "Never"};
  if (plugin.command.empty()) exec.fail("exec has no command");
  // A bare name is looked for on PATH.
  if (plugin.command.find('/') != std::string::npos) plugin.command = exec["command"].path();
  for (const Section& argument : exec["args"].items()) plugin.arguments.push_back(argument.text());
  for (const Section& entry : exec["env"].items()) {
    plugin.environment.emplace_back(entry["name"].text(), entry["value"].text());
  }
  return plugin;
}

void read_user(const Section& user, const Section& cluster, Config& config) {
  config.token = {.data = user["token"].text(), .file = user["tokenFile"].path()};
  config.certificate = user.material("client-certificate");
  config.key = user.material("client-key");
  if (config.certificate.empty() != config.key.empty()) user.fail("a client certificate and its key go together");
  if (const Section provider = user["auth-provider"]; provider.exists() && config.token.empty()) {
    config.token.data = provider["config"]["id-token"].text();
    if (config.token.empty()) provider.fail("auth-provider is not supported: use the provider's exec plugin");
  }
  // kubectl runs no plugin for a user who has a token or a certificate.
  if (const Section exec = user["exec"]; exec.exists() && config.token.empty() && config.certificate.empty()) {
    config.exec = read_exec(exec);
    if (exec["provideClusterInfo"].is_true()) config.exec->cluster_info = cluster_info(cluster, config);
  }
  if (!user["as"].text().empty()) config.impersonation.emplace_back("Impersonate-User", user["as"].text());
  for (const Section& group : user["as-groups"].items()) {
    config.impersonation.emplace_back("Impersonate-Group", group.text());
  }
}

}  // namespace

Config read_kubeconfigs(std::span<const std::string> files, const std::string& context) {
  std::vector<Section> sections;
  std::string name = context;
  for (const std::string& file : files) {
    sections.push_back(load_section(file));
    if (name.empty()) name = sections.back()["current-context"].text();
  }
  if (name.empty()) throw Error(fmt::format("{} has no current-context: give --context", fmt::join(files, ":")));

  const Section chosen = find_named(sections, "context", name);
  const Section cluster = find_named(sections, "cluster", chosen["cluster"].text());
  Config config;
  read_cluster(cluster, config);
  if (const std::string user = chosen["user"].text(); !user.empty()) {
    read_user(find_named(sections, "user", user), cluster, config);
  }
  if (const std::string namespace_name = chosen["namespace"].text(); !namespace_name.empty())
    config.namespace_name = namespace_name;
  return config;
}

}  // namespace usher::kube
