#include "validators/structure/unknown_choice.h"

#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// Later versions of Kubernetes than the schema's take these, and older ones drop a stopSignal.
bool depends_on_version(const schema::Mismatch& mismatch) {
  constexpr auto kLater = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"StatefulSetUpdateStrategy", "Recreate"},
      {"Toleration", "Gt"},
      {"Toleration", "Lt"},
  });
  return std::ranges::count(kLater, std::pair(mismatch.holder->name, mismatch.value->text())) > 0 ||
         mismatch.value->key() == "stopSignal";
}

}  // namespace

void report_unknown_choices(const Subject& subject, Report& report) {
  for (const schema::Mismatch& mismatch : subject.mismatches()) {
    if (mismatch.kind != schema::Mismatch::Kind::kUnknownChoice || depends_on_version(mismatch)) continue;
    if (!mismatch.holder->is_kubernetes() && subject.is_accepted_by_api_server()) continue;
    const Value& value = *mismatch.value;
    const std::vector<std::string_view>& choices = mismatch.expected->choices;
    const std::vector<std::string_view> near = nearest_names(value.text(), choices, 1);
    const bool is_certain = mismatch.holder->is_kubernetes() || mismatch.source == schema::Source::kCluster;
    report.add(
        error_if(is_certain || !near.empty()), value,
        fmt::format("{} is {}, and must be one of: {}", mismatch.field->name, quote(value.text()), list_of(choices)),
        {});
    for (const std::string_view choice : near.empty() ? choices : near) report.write(value, choice);
  }
}

}  // namespace usher::validators
