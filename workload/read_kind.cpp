#include "workload/read_kind.h"

#include <fmt/core.h>

#include <array>

#include "base/names.h"
#include "workload/adapters/adapter.h"
#include "workload/read_pod_sets.h"

namespace usher {
namespace {

using document::Setting;

const std::string& api_name_of(const Setting& setting, std::string_view fault) {
  if (!fault.empty()) setting.fail(fmt::format("the {} {} {}", setting.key, quote(setting.scalar), fault));
  return setting.scalar;
}

void read_names(const Setting& description, Kind& kind) {
  const Setting& group = description.required("group");
  const Setting& name = description.required("kind");
  const Setting& resource = description["resource"];
  if (group.text() != "core") kind.group = api_name_of(group, dns_subdomain_error(group.text()));
  kind.name = api_name_of(name, dns1035_label_error(lower(name.text())));
  kind.resource =
      resource.given() ? api_name_of(resource, dns1035_label_error(resource.text())) : lower(kind.name) + 's';
}

void read_traits(const Setting& traits, Kind& kind) {
  constexpr std::array kTraits{&Kind::templates_mutable,    &Kind::pods_run_together,   &Kind::makes_no_pods,
                               &Kind::is_run_by_others,     &Kind::pods_admitted_alone, &Kind::may_be_elastic,
                               &Kind::checks_pod_set_groups};
  for (const Setting& trait : traits.items()) {
    kind.*kTraits.at(trait.choice({"templatesMutable", "podsRunTogether", "makesNoPods", "runByOthers",
                                   "podsAdmittedAlone", "mayBeElastic", "checksPodSetGroups"})) = true;
  }
}

void read_kueue(const Setting& kueue, Kind& kind) {
  kueue.allow_only({"queueLabel", "integration"});
  kind.custom = !kueue.given();
  kind.queue_site = static_cast<QueueSite>(
      kueue["queueLabel"].choice({"object", "objectOrTemplate", "jobTemplate", "template", "nowhere"}));
  kind.kueue_integration = kueue["integration"].text();
}

Sign sign_of(const Setting& item, State state) {
  item.allow_only({"condition", "field", "event", "is", "reason"});
  Sign sign{.state = state,
            .condition = item["condition"].text(),
            .field = item["field"].given() ? path_in(item["field"]) : "",
            .event = item["event"].text(),
            .value = item["is"].text(),
            .reason = item["reason"].text()};
  if (std::ranges::count(std::array{sign.condition.empty(), sign.field.empty(), sign.event.empty()}, false) != 1) {
    item.fail(fmt::format("an item of {} needs exactly one of: condition, field, event", quote(item.key)));
  }
  return sign;
}

StatusSigns status_signs_of(const Setting& status) {
  constexpr auto kStates = std::to_array<std::pair<std::string_view, State>>({{"refused", State::kRefused},
                                                                              {"failed", State::kFailed},
                                                                              {"succeeded", State::kSucceeded},
                                                                              {"held", State::kHeld},
                                                                              {"childRefused", State::kChildRefused}});
  status.allow_only({"refused", "failed", "succeeded", "held", "childRefused", "reason", "message"});
  StatusSigns signs;
  for (const auto& [key, state] : kStates) {
    for (const Setting& item : status[key].items()) signs.signs.push_back(sign_of(item, state));
  }
  if (status["reason"].given()) signs.reason_field = path_in(status["reason"]);
  if (status["message"].given()) signs.message_field = path_in(status["message"]);
  return signs;
}

ParameterSyntax parameter_syntax_of(const Setting& example) {
  const std::string& text = example.text();
  const std::size_t dots = text.find("...");
  if (dots == 0 || dots == std::string::npos || dots + 3 == text.size()) {
    example.fail(
        "\"parameters\" takes what stands before and after a name, with three dots between, as in \"{{...}}\"");
  }
  return {text.substr(0, dots), text.substr(dots + 3)};
}

const Adapter* adapter_in(const Setting& name) {
  if (!name.given()) return nullptr;
  const Adapter* adapter = find_adapter(name.text());
  if (adapter == nullptr) {
    name.fail(fmt::format("no adapter is named {}{}", quote(name.scalar),
                          document::suggestion(name.scalar, adapter_names())));
  }
  return adapter;
}

}  // namespace

Kind read_kind(const Setting& description) {
  description.allow_only({"group", "kind", "resource", "under", "podSets", "submits", "submitsAs", "parameters",
                          "adapter", "validated", "traits", "longestName", "passesOnKeysOf", "kueue", "controllers",
                          "makes", "status"});
  Kind kind;
  read_names(description, kind);
  read_traits(description["traits"], kind);
  read_kueue(description["kueue"], kind);

  const std::string under = description["under"].given() ? path_in(description["under"]) : "";
  for (const Setting& item : description["podSets"].items()) read_pod_set(item, under, kind.sites);
  kind.submits = paths_in(description["submits"], under, true);
  kind.submits_as = paths_in(description["submitsAs"], under);
  if (kind.sites.empty() && kind.submits.empty() && !kind.makes_no_pods) {
    description.required("podSets").fail("\"podSets\" is empty; say where the kind keeps its pod templates");
  }

  constexpr std::array kValidations{ValidatedWhen::kWithThePod, ValidatedWhen::kWithItsChild,
                                    ValidatedWhen::kWithTheObject};
  kind.validation = kValidations.at(description["validated"].choice({"withThePod", "withItsChild", "withTheObject"}));
  kind.operator_may_complete_pods = !description["validated"].given();
  kind.adapter = adapter_in(description["adapter"]);
  if (kind.sites.empty() && kind.adapter != nullptr && kind.adapter != &kPodGroupAdapter) {
    description["adapter"].fail("this adapter needs \"podSets\"");
  }
  if (description["parameters"].given()) kind.parameters = {parameter_syntax_of(description["parameters"])};
  kind.longest_name = number_in(description["longestName"]);
  kind.passes_on_keys_of = description["passesOnKeysOf"].text();
  kind.controllers = words_in(description["controllers"]);
  kind.makes = words_in(description["makes"]);
  kind.status = status_signs_of(description["status"]);
  return kind;
}

Kind read_kind(std::string_view list_of_one) {
  return read_kind(document::read_settings(list_of_one, "kinds").items().front());
}

}  // namespace usher
