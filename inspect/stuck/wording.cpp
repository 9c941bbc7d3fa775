#include <fmt/format.h>

#include <array>

#include "inspect/stuck/diagnosis.h"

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

Json json_of(const Diagnosis& diagnosis, Seconds now) {
  Json causes = Json::array();
  for (const Cause& cause : diagnosis.causes) {
    causes.push_back({{"cause", cause.id},
                      {"state", name_of(cause.state)},
                      {"message", cause.summary},
                      {"object", text_or_null(cause.witness)},
                      {"objects", cause.objects},
                      {"evidence", text_or_null(cause.words)},
                      {"hint", text_or_null(cause.advice)}});
  }
  return {{"state", name_of(diagnosis.main().state)},
          {"cause", diagnosis.main().id},
          {"summary", diagnosis.headline()},
          {"needsAction", diagnosis.needs_action()},
          {"seconds", diagnosis.main().since == 0 ? 0 : std::max<Seconds>(now - diagnosis.main().since, 0)},
          {"pods", diagnosis.pods},
          {"runningPods", diagnosis.running_pods},
          {"holds", amounts_json(diagnosis.held)},
          {"waitsFor", amounts_json(diagnosis.awaited)},
          {"causes", std::move(causes)}};
}

}  // namespace usher::inspect::stuck
