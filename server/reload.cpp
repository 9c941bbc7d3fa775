#include "server/reload.h"

#include <fmt/core.h>

#include <condition_variable>
#include <ctime>
#include <exception>
#include <stdexcept>
#include <utility>

#include "base/file.h"
#include "cluster/heap.h"
#include "validators/load_policy.h"
#include "validators/rule.h"
#include "validators/rule_set.h"

namespace usher::server {
namespace {

constexpr std::chrono::milliseconds kPollInterval{500};

WatchedFiles watch_policy(const std::string& path, State& state) {
  return {
      state,
      Reloadable::kPolicy,
      {path},
      [&state, path, is_first = true](const std::vector<std::string>& texts) mutable {
        // A slow writer empties the file first, and an empty policy would open every queue.
        if (!std::exchange(is_first, false) && texts[0].empty()) {
          throw std::runtime_error(path + " is empty, so the old policy stays; write {} for a policy without settings");
        }
        auto loaded = std::make_shared<const Policy>(validators::load_policy(texts[0], path));
        state.metrics.expect_requests(loaded->mode);
        state.metrics.expect_findings(validators::RuleSet(*loaded).ids());
        state.policy.set(std::move(loaded));
      }};
}

void load_certificate(State& state, const std::vector<std::string>& paths, const std::vector<std::string>& texts) {
  const PemFile last{paths.back(), texts.back()};
  auto tls = std::make_shared<const TlsContext>(PemFile{paths[0], texts[0]}, PemFile{paths[1], texts[1]},
                                                paths.size() > 2 ? &last : nullptr);
  if (tls->expiry() < std::time(nullptr)) {
    const std::string cause = fmt::format("{}: the certificate has expired", paths[0]);
    if (state.tls.get() != nullptr) throw std::runtime_error(cause);
    // With nothing else to serve, staying up lets the metric tell of it, and the renewal be taken up at once.
    state.report(ErrorReason::kTls, cause);
  }
  state.tls.set(std::move(tls));
}

WatchedFiles watch_certificate(const Options& options, State& state) {
  std::vector<std::string> paths{options.certificate_file, options.key_file};
  if (!options.client_ca_file.empty()) paths.push_back(options.client_ca_file);
  return {state, Reloadable::kCertificate, paths,
          [&state, paths](const std::vector<std::string>& texts) { load_certificate(state, paths, texts); }};
}

}  // namespace

struct WatchedFiles::Contents {
  std::vector<std::string> texts;
  std::string error;

  std::size_t fingerprint() const {
    std::size_t hash = std::hash<std::string>()(error);
    for (const std::string& text : texts) hash = hash * 31 + std::hash<std::string>()(text);
    return hash;
  }

  const std::vector<std::string>& all() const {
    if (!error.empty()) throw std::runtime_error(error);
    return texts;
  }
};

WatchedFiles::WatchedFiles(State& state, Reloadable source, std::vector<std::string> paths, Load load)
    : state_(state), source_(source), paths_(std::move(paths)), load_(std::move(load)) {
  const Contents contents = read();
  load_(contents.all());
  tried_ = seen_ = contents.fingerprint();
}

WatchedFiles::Contents WatchedFiles::read() const {
  Contents contents;
  try {
    for (const std::string& path : paths_) contents.texts.push_back(read_file(path));
  } catch (const std::exception& error) {
    contents.error = error.what();
  }
  return contents;
}

void WatchedFiles::poll() {
  const Contents contents = read();
  const std::size_t now = contents.fingerprint();
  const bool steady = now == std::exchange(seen_, now);
  if (!steady || now == tried_) return;
  tried_ = now;
  reload(contents);
}

void WatchedFiles::reload(const Contents& contents) {
  try {
    load_(contents.all());
    state_.metrics.count_reload(source_, true);
    state_.log.write(LogLine(LogLine::Level::kInfo, "reloaded").text("source", name_of(source_)));
  } catch (const std::exception& error) {
    state_.metrics.count_reload(source_, false);
    state_.log.write(
        LogLine(LogLine::Level::kError, "reload_failed").text("source", name_of(source_)).text("detail", error.what()));
  }
  cluster::return_free_memory();
}

std::jthread load_and_watch(const Options& options, State& state) {
  std::vector<WatchedFiles> watched;
  if (options.policy_file.empty()) {
    state.metrics.expect_requests(Mode::kEnforce);
  } else {
    watched.push_back(watch_policy(options.policy_file, state));
  }
  watched.push_back(watch_certificate(options, state));

  return std::jthread([watched = std::move(watched)](const std::stop_token& stop) mutable {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    while (!sleeper.wait_for(lock, stop, kPollInterval, [&] { return stop.stop_requested(); })) {
      for (WatchedFiles& files : watched) files.poll();
    }
  });
}

}  // namespace usher::server
