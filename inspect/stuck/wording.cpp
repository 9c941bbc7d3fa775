#include <fmt/format.h>

#include <array>

#include "inspect/stuck/situation.h"

namespace usher::inspect::stuck {
namespace {

Json amounts_json(const Resources& resources) {
  Json json = Json::object();
  for (const Resource& resource : resources) json[resource.name] = resource.amount.text();
  return json;
}

}  // namespace

std::string_view name_of(State state) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"stuck", "waiting", "starting", "running", "suspended", "failed", "finished", "being deleted", "idle"});
  return kNames.at(static_cast<std::size_t>(state));
}

std::string Observation::text() const {
  if (finding.message.empty()) return std::string(name_of(state));
  const bool reads_on = state == State::kWaiting || state == State::kSuspended;
  return fmt::format("{}{} {}", name_of(state), reads_on ? "" : ":", printable(finding.message));
}

std::string Situation::headline() const {
  if (running_pods == 0) return main().text();
  const std::string running = fmt::format("running ({} of {})", running_pods, count_of(pods, "pod"));
  return main().state == State::kRunning ? running : fmt::format("partly {}; the rest is {}", running, main().text());
}

std::string age_text(Seconds age) {
  constexpr std::array<std::pair<Seconds, char>, 3> kUnits{{{86'400, 'd'}, {3'600, 'h'}, {60, 'm'}}};
  for (const auto& [length, unit] : kUnits) {
    if (age >= 2 * length) return fmt::format("{}{}", age / length, unit);
  }
  return fmt::format("{}s", std::max<Seconds>(age, 0));
}

std::string amounts_text(const Resources& resources) {
  std::string text;
  for (const Resource& resource : resources) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", resource.amount.text(), printable(resource.name));
  }
  return text;
}

Json json_of(const Situation& situation, Seconds now) {
  Json causes = Json::array();
  for (const Observation& seen : situation.observations) {
    causes.push_back({{"cause", seen.finding.rule},
                      {"state", name_of(seen.state)},
                      {"message", seen.finding.message},
                      {"object", seen.member == nullptr ? Json() : Json(seen.member->title())},
                      {"objects", seen.objects},
                      {"evidence", text_or_null(seen.evidence)},
                      {"hint", text_or_null(seen.finding.hint)}});
  }
  return {{"state", name_of(situation.main().state)},
          {"cause", situation.main().finding.rule},
          {"summary", situation.headline()},
          {"needsAction", situation.needs_action()},
          {"seconds", situation.main().age(now)},
          {"pods", situation.pods},
          {"runningPods", situation.running_pods},
          {"holds", amounts_json(situation.held)},
          {"waitsFor", amounts_json(situation.awaited)},
          {"causes", std::move(causes)}};
}

}  // namespace usher::inspect::stuck
