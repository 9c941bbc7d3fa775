#include "kube/kubeconfig.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <list>

#include "base/json.h"
#include "document/encoding.h"
#include "document/layout.h"
#include "document/tree.h"
#include "kube/base64.h"
#include "kube/error.h"
#include "kube/list.h"
#include "kube/proxy.h"

namespace usher::kube {
namespace {

// One kubeconfig, read as kubectl reads it: with YAML 1.1's types, aliases and merges.
class ConfigFile {
 public:
  explicit ConfigFile(std::string file) : name(std::move(file)), text_(Material{.file = name}.read()) {
    if (std::optional<std::string> decoded = document::from_utf16(text_)) text_ = std::move(*decoded);
    for (const document::Piece& piece : document::split_documents(text_)) {
      piece_ = piece.text;
      tree.read(piece);
      if (tree.tape.refused()) fail(tree.tape.fault->offset, tree.tape.fault->problem);
      if (tree.root().is_set()) break;
    }
  }
  ConfigFile(const ConfigFile&) = delete;
  ConfigFile& operator=(const ConfigFile&) = delete;

  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const {
    const std::string_view before(text_.data(), piece_.data() + offset);
    throw Error(fmt::format("{}:{}:{}: {}", name, std::ranges::count(before, '\n') + 1,
                            document::column_of(before, before.size()) + 1, cause));
  }

  std::string name;
  document::Tree tree;

 private:
  std::string text_;
  std::string_view piece_;  // the document that the tree's offsets count from
};

// A value of a kubeconfig, which may be absent.
class Section {
 public:
  Section(const Value& value, const ConfigFile& file) : value_(&value), file_(&file) {}

  const Value& value() const { return *value_; }
  bool exists() const { return value_->is_set(); }
  Section operator[](std::string_view key) const {
    if (exists() && !value_->is_object()) fail("a map is expected here");
    return {(*value_)[key], *file_};
  }

  std::string text() const {
    if (value_->is_object() || value_->is_array()) fail("text is expected here");
    return std::string(exists() ? value_->text() : "");
  }
  bool is_true() const { return value_->is_true(); }

  std::vector<Section> items() const {
    if (exists() && !value_->is_array()) fail("a list is expected here");
    std::vector<Section> items;
    for (const Value& item : value_->items()) items.emplace_back(item, *file_);
    return items;
  }

  std::string path() const {
    if (text().empty()) return {};
    return (std::filesystem::absolute(file_->name).parent_path() / text()).lexically_normal().string();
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

  [[noreturn]] void fail(std::string_view cause) const {
    if (!exists()) throw Error(fmt::format("{}: {}", file_->name, cause));
    file_->fail(file_->tree.token(*value_).content, cause);
  }

 private:
  const Value* value_;
  const ConfigFile* file_;
};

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
  config.compress = !cluster["disable-compression"].is_true();
  config.server_name = cluster["tls-server-name"].text();
  if (const Section proxy = cluster["proxy-url"]; !proxy.text().empty()) config.proxy = proxy.parsed(parse_proxy);
}

std::string cluster_info(const Section& cluster, const Config& config) {
  nlohmann::json info{{"server", cluster["server"].text()}, {"insecure-skip-tls-verify", !config.verify}};
  if (!config.authority.empty()) info["certificate-authority-data"] = encode_base64(config.authority.read());
  if (!config.compress) info["disable-compression"] = true;
  for (const char* key : {"tls-server-name", "proxy-url"}) {
    if (cluster[key].exists()) info[key] = cluster[key].text();
  }
  for (const Section& extension : cluster["extensions"].items()) {
    if (extension["name"].text() != "client.authentication.k8s.io/exec") continue;
    info["config"] = nlohmann::json::parse(to_json(extension["extension"].value()), nullptr, false);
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

Pairs impersonation_headers(const Section& user) {
  Pairs headers;
  if (!user["as-uid"].text().empty()) headers.emplace_back("Impersonate-Uid", user["as-uid"].text());
  for (const Section& group : user["as-groups"].items()) headers.emplace_back("Impersonate-Group", group.text());
  const Section extras = user["as-user-extra"];
  for (const Value& extra : extras.value().members()) {
    for (const Section& value : extras[extra.key()].items()) {
      headers.emplace_back("Impersonate-Extra-" + url_escaped(extra.key()), value.text());
    }
  }
  if (!user["as"].text().empty()) {
    headers.emplace_back("Impersonate-User", user["as"].text());
  } else if (!headers.empty()) {
    user.fail("as-uid, as-groups and as-user-extra need a user to act as: set `as`");
  }
  return headers;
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
  if (const std::string login = user["username"].text() + ':' + user["password"].text(); login != ":") {
    if (!config.token.empty()) user.fail("a user has either a token or a password, not both");
    config.basic_authorization = "Basic " + encode_base64(login);
  }
  // kubectl runs no plugin for a user who has other credentials.
  const bool has_credentials =
      !config.token.empty() || !config.certificate.empty() || !config.basic_authorization.empty();
  if (const Section exec = user["exec"]; exec.exists() && !has_credentials) {
    config.exec = read_exec(exec);
    if (exec["provideClusterInfo"].is_true()) config.exec->cluster_info = cluster_info(cluster, config);
  }
  config.impersonation = impersonation_headers(user);
}

}  // namespace

Config read_kubeconfigs(std::span<const std::string> files, const std::string& context) {
  std::list<ConfigFile> loaded;
  std::vector<Section> sections;
  std::string name = context;
  for (const std::string& file : files) {
    const ConfigFile& read = loaded.emplace_back(file);
    sections.emplace_back(read.tree.root(), read);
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
