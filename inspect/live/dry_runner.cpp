#include "inspect/live/dry_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <stdexcept>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "cluster/queries.h"
#include "kube/client.h"
#include "kube/error.h"

namespace usher::inspect::live {
namespace {

using validators::DryRun;

// What a mutating webhook or policy has added that bears on where and how the pod runs.
std::vector<std::string> additions_to(const Value& sent, const Value& answered) {
  std::vector<std::string> added;
  for (const std::string_view list : {"initContainers", "containers"}) {
    for (const Value& container : answered[list].items()) {
      const auto is_same = [&](const Value& own) { return own["name"].text() == container["name"].text(); };
      if (std::ranges::none_of(sent[list].items(), is_same))
        added.push_back("the container " + quote(container["name"].text()));
    }
  }
  for (const Value& entry : answered["nodeSelector"].members()) {
    if (!sent["nodeSelector"][entry.key()].exists())
      added.push_back(printable(fmt::format("the selector {}={}", entry.key(), entry.text())));
  }
  for (const std::string_view field : {"priorityClassName", "runtimeClassName", "schedulerName"}) {
    const std::string_view name = answered[field].text();
    if (name != sent[field].text() && name != "default-scheduler")
      added.push_back(fmt::format("{} {}", field, quote(name)));
  }
  return added;
}

// The text between `before` and the next `closing`; empty if there is none.
std::string_view text_after(std::string_view message, std::string_view before, char closing) {
  const std::size_t start = message.find(before);
  if (start == std::string_view::npos) return {};
  message.remove_prefix(start + before.size());
  return message.substr(0, message.find(closing));
}

class ApiDryRunner final : public validators::DryRunner {
 public:
  explicit ApiDryRunner(const cluster::SourceOptions& options)
      : client_(cluster::connection_config(options), kube::Caller::kCommand) {}

  const DryRun& create_pod(std::string_view namespace_name, const std::string& body) const override {
    static const DryRun kNoAnswer;
    const std::lock_guard lock(mutex_);
    if (const auto known = answers_.find(body); known != answers_.end()) return known->second;
    if (has_given_up_ || closed_.contains(namespace_name) || !dns_label_error(namespace_name).empty()) return kNoAnswer;
    if (answers_.size() == kMostDryRuns) {
      tell("after 1,000 dry runs, no more pods are submitted");
      return kNoAnswer;
    }
    return answers_.emplace(body, ask(std::string(namespace_name), body)).first->second;
  }

 private:
  static constexpr std::size_t kMostDryRuns = 1000;

  void tell(const std::string& line) const {
    if (told_.insert(line).second) fmt::print(stderr, "usher: {}\n", printable(line));
  }

  DryRun ask(const std::string& namespace_name, const std::string& body) const {
    try {
      const Document answer =
          parse_json(session_.create_as_dry_run(fmt::format("/api/v1/namespaces/{}/pods", namespace_name), body));
      const std::vector<std::string> added = additions_to(parse_json(body).root()["spec"], answer.root()["spec"]);
      if (!added.empty())
        tell(fmt::format("in a dry run, the cluster gives a pod in {} {}", namespace_name, fmt::join(added, ", ")));
      return {DryRun::Outcome::kAccepted};
    } catch (const kube::ApiError& error) {
      return read_refusal(namespace_name, error);
    } catch (const std::runtime_error& error) {
      has_given_up_ = true;
      tell(fmt::format("no more pods are submitted as dry runs: {}", error.what()));
      return {};
    }
  }

  DryRun read_refusal(const std::string& namespace_name, const kube::ApiError& error) const {
    constexpr int kConflict = 409;
    constexpr int kInvalid = 422;
    const std::string_view message = error.server_message;
    const std::string_view webhook = text_after(message, "admission webhook \"", '"');
    const std::string_view policy = text_after(message, "ValidatingAdmissionPolicy '", '\'');
    // usher's own webhook takes the pod for a user's bare one. It comes after the policies, as does a taken name.
    if (webhook.ends_with("validate.usher.internal") || error.status == kConflict) return {DryRun::Outcome::kAccepted};
    if (webhook.ends_with(".usher.internal")) return {};
    if (message.find("denied the request") != std::string_view::npos || !policy.empty()) {
      const std::size_t start = message.find(policy.empty() ? "admission webhook" : "ValidatingAdmissionPolicy");
      return {DryRun::Outcome::kRefused, std::string(message.substr(std::min(start, message.size()))),
              std::string(policy)};
    }
    if (message.find("cannot create resource") != std::string_view::npos) {
      closed_.emplace(namespace_name);
      tell(fmt::format("you may not create pods in {}, so no dry run shows what other webhooks do to them",
                       namespace_name));
    } else if (error.status >= 500 || !webhook.empty()) {
      // A webhook that is down makes each request wait for its timeout.
      closed_.emplace(namespace_name);
      tell(fmt::format("no dry run in {}: {}", namespace_name, shorten(message, 300)));
    } else if (error.status != kInvalid) {
      // A full quota passes, and a missing account or namespace may come with the same files. Other rules judge those.
      const std::size_t cause = message.find("is forbidden: ");
      tell(fmt::format("a dry run in {} ended early: {}", namespace_name,
                       shorten(message.substr(cause == std::string_view::npos ? 0 : cause + 14), 200)));
    }
    return {};
  }

  mutable std::mutex mutex_;
  kube::Client client_;
  mutable kube::Session session_{client_};
  mutable std::map<std::string, DryRun> answers_;  // by the pod, which names its namespace
  mutable std::set<std::string, std::less<>> closed_;
  mutable std::set<std::string> told_;
  mutable bool has_given_up_ = false;
};

}  // namespace

std::shared_ptr<const validators::DryRunner> make_dry_runner(const cluster::SourceOptions& options) {
  return std::make_shared<ApiDryRunner>(options);
}

}  // namespace usher::inspect::live
