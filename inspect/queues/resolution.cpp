#include "inspect/queues/resolution.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/keys.h"
#include "base/text.h"
#include "validators/queue/tree/resolve.h"

namespace usher::inspect::queues {
namespace {

namespace trees = validators::trees;
using Result = Resolution::Result;

template <class Resolve>
Resolution in_tree(std::string_view source, trees::Question question, const Resolve& resolve) {
  Resolution resolution{.source = source};
  question.steps = &resolution.steps;
  validators::Placement placement = resolve(question);
  if (placement.outcome == trees::Outcome::kPlaced || placement.outcome == trees::Outcome::kRedirected) {
    resolution.result = Result::kPlaced;
  } else if (trees::is_refused(placement) && !placement.only_probable) {
    resolution.result = Result::kRefused;
  }
  resolution.path = std::move(placement.path);
  resolution.message = std::move(placement.message);
  resolution.hint = std::move(placement.hint.text);
  return resolution;
}

Resolution in_policy(const Policy& policy, trees::Question question) {
  question.key = policy.queues.key;
  Resolution resolution = in_tree("policy", question, [&](const trees::Question& asked) {
    return trees::resolve_in_policy(policy.queues.tree.get(), asked);
  });
  if (resolution.result == Result::kRefused && resolution.message.empty()) {
    resolution.message = policy.queues.required ? "a queue is required" : "the workload gets no queue, and needs none";
    if (!policy.queues.required) resolution.result = Result::kUndetermined;
  }
  return resolution;
}

}  // namespace

std::string_view name_of(Result result) {
  constexpr std::array<std::string_view, 3> kNames{"placed", "undetermined", "refused"};
  return kNames.at(static_cast<std::size_t>(result));
}

std::vector<Resolution> resolve_name(std::string_view name, const User* user, std::string_view namespace_name,
                                     const validators::Context& context) {
  const ClusterView& cluster = context.cluster;
  const auto question = [&](trees::Source source, std::string_view key) {
    return trees::Question{source, name, key, user, namespace_name};
  };
  std::vector<Resolution> resolutions;
  if (context.policy.queues.tree) {
    resolutions.push_back(in_policy(context.policy, question(trees::Source::kPolicy, {})));
  }
  if (cluster.get<LocalQueue>(namespace_name) && !cluster.namespaces_with(LocalQueue::kCollection).empty()) {
    resolutions.push_back(resolve_in_kueue(name, namespace_name, cluster));
  }
  if (cluster.yunikorn) {
    resolutions.push_back(in_tree("yunikorn", question(trees::Source::kYuniKorn, keys::kYuniKornQueue),
                                  [&](const auto& asked) { return trees::resolve_in_yunikorn(cluster, asked); }));
  }
  if (cluster.volcano) {
    resolutions.push_back(in_tree("volcano", question(trees::Source::kVolcano, "queue"), [&](const auto& asked) {
      return trees::resolve_in_volcano(cluster.volcano.get(), asked, true);
    }));
  }
  if (cluster.kai) {
    resolutions.push_back(in_tree("kai", question(trees::Source::kKai, "kai.scheduler/queue"),
                                  [&](const auto& asked) { return trees::resolve_in_kai(*cluster.kai, asked); }));
  }
  return resolutions;
}

std::string resolution_text(const std::vector<Resolution>& resolutions) {
  std::string text;
  for (const Resolution& resolution : resolutions) {
    text += fmt::format("{}{}:\n", text.empty() ? "" : "\n", resolution.source);
    std::size_t number = 0;
    for (const std::string& step : resolution.steps) {
      text += fmt::format("  {}. {}\n", ++number, printable(step));
    }
    const bool shows_path = resolution.result != Result::kRefused && !resolution.path.empty();
    const std::string& gist = shows_path ? resolution.path : resolution.message;
    text += fmt::format("  {}{}{}\n", name_of(resolution.result), gist.empty() ? "" : ": ", printable(gist));
    if (shows_path && !resolution.message.empty()) text += fmt::format("  warning: {}\n", resolution.message);
    for (const std::string_view line : split(resolution.hint, '\n')) {
      if (!line.empty()) text += fmt::format("    {}\n", line);
    }
  }
  return text;
}

}  // namespace usher::inspect::queues
