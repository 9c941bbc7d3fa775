#include "validators/resizing.h"

#include <cmath>
#include <numeric>

#include "validators/rule_kit.h"
#include "workload/adapters/adapter.h"

namespace usher::validators {
namespace {

// `amount` times `share`, rounded down to a number that a person would write.
Quantity share_of(std::string_view resource, Quantity amount, double share) {
  const double scaled = amount.approximate() * share * (1 + 1e-12);
  const bool in_bytes = resource == "memory" || resource == "ephemeral-storage" || resource.starts_with("hugepages-");
  if (resource == "cpu" && scaled < 4) return *Quantity::parse("10m") * static_cast<std::int64_t>(scaled * 100);
  const double unit = !in_bytes ? 1 : std::ldexp(1, scaled >= std::ldexp(4, 30) ? 30 : 20);
  return Quantity::units(static_cast<std::int64_t>(std::min(std::floor(scaled / unit) * unit, 1e18)));
}

std::string whose(const Subject& subject, const PodSet& pods) {
  return subject.workload.pod_sets.size() == 1 ? "" : " in " + name_pods(subject.workload, pods);
}

}  // namespace

void ask_for_quota(std::string_view holder, Quantity lacking, std::string_view resource, Report& report) {
  const bool is_one_pod = resource == "pods" && lacking == Quantity::units(1);
  report
      .remedy(fmt::format("ask an administrator: {} needs {} more {}", printable(holder), lacking.text(),
                          is_one_pod ? "pod" : printable(resource)))
      .needs_administrator();
}

std::vector<const Value*> fields_naming(const PodSet& pods, std::string_view resource) {
  std::vector<const Value*> fields;
  const auto add = [&](const Value& resources) {
    for (const std::string_view map : {"requests", "limits"}) {
      if (const Value& amount = resources[map][resource]; amount.is_set()) fields.push_back(&amount);
    }
  };
  for (const std::string_view list : {"containers", "initContainers"}) {
    for (const Value& container : (*pods.spec)[list].items()) add(container["resources"]);
  }
  add((*pods.spec)["resources"]);
  return fields;
}

void advise_fewer_pods(const Subject& subject, const PodSet& pods, std::int64_t most, Report& report) {
  const std::vector<SliceLayer>& layers = subject.topology_request(pods).layers;
  if (!layers.empty() && layers[0].size) {
    const std::int64_t step = std::lcm(*layers[0].size, pods.pods_per_replica);
    // Fewer pods than one slice need a smaller slice too, which the rule about slices then adds.
    if (most >= *layers[0].size) most -= most % (most >= step ? step : *layers[0].size);
  }
  std::optional<Resize> resize = most < pods.count.value_or(0) ? resized(subject.workload, pods, most) : std::nullopt;
  if (!resize) return;
  std::vector<std::string> lines;
  for (const FieldEdit& edit : resize->edits) lines.push_back(fmt::format("{}: {}", edit.path.last_key(), edit.json));
  report.remedy(fmt::format("write {}{}", list_of(views_of(lines)), whose(subject, pods)))
      .edits(std::move(resize->edits))
      .says_where()
      .fewer_pods();
}

void advise_smaller_pods(const Subject& subject, const PodSet& pods, std::string_view resource, Quantity most,
                         Report& report, Quantity counted) {
  const std::vector<const Value*> fields = fields_naming(pods, resource);
  const Quantity now = std::max(
      {counted, amount_of(subject.requests(pods), resource), amount_of(subject.scheduler_requests(pods), resource)});
  if (fields.empty() || now <= most) return;
  std::vector<FieldEdit> edits;
  std::string first_line;
  for (const Value* field : fields) {
    const Quantity amount = Quantity::parse(field->text()).value_or(Quantity());
    const Quantity smaller = share_of(resource, amount, most.approximate() / now.approximate());
    if (smaller.is_zero() && !amount.is_zero() && field == fields.front()) return;
    if (first_line.empty()) first_line = entry_line(resource, smaller.text());
    edits.push_back(
        {FieldEdit::Action::kSet, Field(*field).path_in(*subject.workload.object), json_string(smaller.text())});
  }
  const bool is_one_container = fields.front()->parent()->parent() == fields.back()->parent()->parent();
  report
      .remedy(is_one_container
                  ? fmt::format("write {} in the resources{}", first_line,
                                subject.workload.pod_sets.size() == 1 ? "" : " of " + name_pods(subject.workload, pods))
                  : fmt::format("lower {}{} to {} for all containers together", printable(resource),
                                whose(subject, pods), share_of(resource, most, 1).text()))
      .edits(std::move(edits))
      .says_where()
      .smaller_pods();
}

}  // namespace usher::validators
