#include "kube/exec_plugin.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>
#include <csignal>
#include <cstring>
#include <ctime>
#include <map>
#include <system_error>

#include "kube/error.h"

namespace usher::kube {
namespace {

constexpr std::chrono::seconds kPluginTimeout{60};
constexpr std::size_t kMostPluginBytes = std::size_t{1} << 20;

std::vector<std::string> plugin_environment(const ExecPlugin& plugin, bool interactive) {
  nlohmann::json info{
      {"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}, {"spec", {{"interactive", interactive}}}};
  if (!plugin.cluster_info.empty()) info["spec"]["cluster"] = nlohmann::json::parse(plugin.cluster_info);

  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  for (const auto& [name, value] : plugin.environment) variables[name] = value;
  variables["KUBERNETES_EXEC_INFO"] = info.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// A running plugin, which does not outlive this object.
class Child {
 public:
  Child(const ExecPlugin& plugin, bool interactive) {
    std::vector<std::string> environment = plugin_environment(plugin, interactive);
    std::vector<std::string> words{plugin.command};
    words.insert(words.end(), plugin.arguments.begin(), plugin.arguments.end());
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error(std::generic_category().message(errno));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (!interactive) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    // Otherwise it would hold the server's sockets open.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const int failure = posix_spawnp(&id_, plugin.command.c_str(), &actions, nullptr, pointers_to(words).data(),
                                     pointers_to(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    output_ = ends[0];
    if (failure == 0) return;
    close(output_);
    const bool has_hint = failure == ENOENT && !plugin.install_hint.empty();
    throw Error(std::generic_category().message(failure) + (has_hint ? "; " + plugin.install_hint : ""));
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    close(output_);
    if (ended_) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  std::string output(Clock::time_point deadline, const std::stop_token& stop) {
    std::string text;
    pollfd pipe{.fd = output_, .events = POLLIN};
    int status = 0;
    // What it wrote last is still in the pipe when it ends.
    while (read_some(pipe, text) || !ended_) {
      if (!ended_) ended_ = waitpid(id_, &status, WNOHANG) != 0;
      if (text.size() > kMostPluginBytes) throw Error("it wrote more than 1 MiB");
      if (stop.stop_requested() || Clock::now() > deadline) throw Error("it did not end in time");
    }
    if (WIFSIGNALED(status)) throw Error(fmt::format("it was ended by signal {}", WTERMSIG(status)));
    if (status != 0) throw Error(fmt::format("it exited with status {}", WEXITSTATUS(status)));
    return text;
  }

 private:
  bool read_some(pollfd& pipe, std::string& text) const {
    if (poll(&pipe, 1, ended_ ? 0 : 20) <= 0) return false;
    std::array<char, 4096> block{};
    const ssize_t size = read(output_, block.data(), block.size());
    if (size == 0) pipe.fd = -1;  // poll() now only waits
    if (size > 0) text.append(block.data(), static_cast<std::size_t>(size));
    return size > 0;
  }

  pid_t id_ = 0;
  int output_ = -1;
  bool ended_ = false;
};

// RFC 3339.
std::chrono::system_clock::time_point parse_expiry(const std::string& text) {
  std::tm time{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &time);
  if (rest != nullptr) rest = strptime(rest + std::strspn(rest, ".0123456789"), "%z", &time);
  if (rest == nullptr) throw Error(fmt::format("its expirationTimestamp \"{}\" is not a time", text));
  // Nanoseconds since 1970 overflow in the year 2262.
  if (time.tm_year + 1900 > 2200) return Identity{}.expires;
  const long offset = time.tm_gmtoff;
  return std::chrono::system_clock::from_time_t(std::max<std::time_t>(0, timegm(&time) - offset));
}

// Its errors never quote the text, which may hold a secret.
Identity parse_credential(const std::string& text) {
  const nlohmann::json credential = nlohmann::json::parse(text, nullptr, false);
  const auto field = [&](const char* name) {
    const nlohmann::json::json_pointer path = nlohmann::json::json_pointer("/status") / name;
    return credential.contains(path) && credential[path].is_string() ? credential[path].get<std::string>() : "";
  };
  Identity identity{
      .token = field("token"), .certificate = field("clientCertificateData"), .key = field("clientKeyData")};
  if (identity.token.empty() && identity.certificate.empty()) {
    throw Error("it wrote no ExecCredential with a token or a client certificate");
  }
  if (const std::string expiry = field("expirationTimestamp"); !expiry.empty()) identity.expires = parse_expiry(expiry);
  return identity;
}

}  // namespace

Identity run_plugin(const ExecPlugin& plugin, bool has_user, const std::stop_token& stop) {
  const bool interactive = has_user && plugin.may_ask_user && isatty(STDIN_FILENO) == 1;
  const Clock::time_point deadline = has_user ? Clock::time_point::max() : Clock::now() + kPluginTimeout;
  try {
    return parse_credential(Child(plugin, interactive).output(deadline, stop));
  } catch (const Error& error) {
    throw Error(fmt::format("the credential plugin {} failed: {}", plugin.command, error.what()));
  }
}

}  // namespace usher::kube
