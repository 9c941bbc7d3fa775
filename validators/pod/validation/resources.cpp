// Requests and limits.
#include "base/names.h"
#include "validators/pod/containers.h"
#include "validators/pod/validation/validation.h"

namespace usher::validators {
namespace {

constexpr auto kStandardResources = std::to_array<std::string_view>({"cpu", "memory", "ephemeral-storage"});

bool is_device(std::string_view resource) {
  return resource.find('/') != std::string_view::npos && resource.find("kubernetes.io/") == std::string_view::npos;
}

bool has_valid_name(const Value& amount, bool for_pod, const Validation& validation) {
  const std::string_view name = amount.key();
  if (name == "cpu" || name == "memory") return true;
  const bool is_huge_pages = name.starts_with("hugepages-") && Quantity::parse(name.substr(10)).has_value();
  if (for_pod && !is_huge_pages) {
    validation
        .refuse(amount, fmt::format("a pod's own resources hold only cpu, memory and huge pages, not {}", quote(name)))
        .at_key = true;
    validation.report.remedy("move it to the resources of the container that needs it");
    return false;
  }
  const bool has_domain =
      name.find('/') != std::string_view::npos && label_key_error(name).empty() && !name.starts_with("requests.");
  if (has_domain || is_huge_pages || name == "ephemeral-storage") return true;
  validation
      .refuse(amount,
              fmt::format(
                  "there is no resource {}: it must be cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME",
                  quote(name)))
      .at_key = true;
  std::vector<std::string_view> likely = nearest_names(name, kStandardResources, 1);
  if (lower(name).find("gpu") != std::string::npos) likely = {"nvidia.com/gpu"};
  if (name == "storage" || name == "disk") likely = {"ephemeral-storage"};
  for (const std::string_view meant : likely)
    validation.report.remedy(fmt::format("write {}", meant)).rename(amount, meant);
  validation.report.remove(amount).smaller_pods();
  return false;
}

// Nothing if it has a fault of its own.
std::optional<Quantity> valid_amount(const Value& field, bool for_pod, const Validation& validation) {
  if (!field.is_set() || !has_valid_name(field, for_pod, validation)) return std::nullopt;
  const auto amount = Quantity::parse(field.text());
  if (field.text().starts_with('-') && Quantity::parse(field.text().substr(1)) > Quantity()) {
    validation.refuse(field, fmt::format("{} is below zero", quote(field.key())));
    validation.report.write(field, field.text().substr(1));
  } else if (amount && is_device(field.key()) && amount->whole_units() != *amount) {
    validation.refuse(field,
                      fmt::format("{} comes in whole units, and this is {}", quote(field.key()), quote(field.text())));
    validation.report.write(field, amount->whole_units().text());
    return std::nullopt;
  } else if (const auto page =
                 field.key().starts_with("hugepages-") ? Quantity::parse(field.key().substr(10)) : std::nullopt;
             amount && page && !page->is_zero() && *page * amount->holds(*page) != *amount) {
    validation.refuse(field,
                      fmt::format("{} comes in whole pages, and this is {}", quote(field.key()), quote(field.text())));
    validation.report.write(field, (*page * (amount->holds(*page) + 1)).text());
    return std::nullopt;
  }
  return amount;
}

void validate_request(const Value& field, Quantity request, const Value& resources, bool for_pod,
                      const Validation& validation) {
  const Value& limit_field = resources["limits"][field.key()];
  if (limit_field.text() == field.text()) return;
  const auto limit = Quantity::parse(limit_field.text());
  const bool must_be_equal = is_device(field.key()) || field.key().starts_with("hugepages-");
  if (!limit_field.is_set() && must_be_equal && !for_pod) {
    validation.refuse(field, fmt::format("a request for {} needs an equal limit", quote(field.key())))
        .is_about_omission = true;
    validation.report.write(validation.subject.workload.path_of(resources).child("limits").child(field.key()),
                            field.text());
  } else if (limit && (must_be_equal ? request != *limit : request > *limit)) {
    validation.refuse(field, fmt::format("the request for {}, {}, must be {} its limit, {}", quote(field.key()),
                                         printable(field.text()), must_be_equal ? "equal to" : "no more than",
                                         printable(limit_field.text())));
    validation.report.remedy("under limits, write " + entry_line(field.key(), field.text()))
        .set(limit_field, field.text())
        .says_where();
    validation.report.remedy("under requests, write " + entry_line(field.key(), limit_field.text()))
        .set(field, limit_field.text())
        .smaller_pods();
  }
}

// A pod's own resources bound those of its containers.
void validate_pod_budget(const Value& resources, const Validation& validation) {
  const Value& spec = *resources.parent();
  if (resources["claims"].size() > 0)
    validation.forbid(resources["claims"], "only a container's resources may have claims");
  const Resources needed =
      pod_total(spec["initContainers"], spec["containers"], [](const Value& own) { return container_requests(own); });
  for (const std::string_view map : {"requests", "limits"}) {
    for (const Value& field : resources[map].members()) {
      const auto amount = Quantity::parse(field.text());
      Quantity least = map == "requests" || !resources["requests"][field.key()].is_set()
                           ? amount_of(needed, field.key())
                           : Quantity();
      for (const Value& container : map == "limits" ? spec["containers"].items() : Value::Range()) {
        least =
            std::max(least, Quantity::parse(container["resources"]["limits"][field.key()].text()).value_or(Quantity()));
      }
      if (!amount || *amount >= least) continue;
      validation.refuse(field, fmt::format("the pod's own {} of {} is below what its containers state, {}",
                                           map == "limits" ? "limit" : "request", quote(field.key()), least.text()));
      validation.report.write(field, least.text());
    }
  }
}

// The API server adds its containers' cpu and memory to the requests of a pod, but not to those of a template.
bool gets_requests_of_containers(const Validation& validation) {
  const Kind& kind = *validation.subject.workload.owner_of(*validation.pods).kind;
  const Resources needed = pod_requests(*validation.pods);
  return (kind.is_pod() || kind.validation == ValidatedWhen::kWithThePod) &&
         (find_amount(needed, "cpu") != nullptr || find_amount(needed, "memory") != nullptr);
}

void validate_resources(const Value& resources, const Validation& validation) {
  // Real pods name a handful of resources, and each costs a search of the other map.
  constexpr std::size_t kMostResources = 64;
  if (resources["limits"].size() > kMostResources || resources["requests"].size() > kMostResources) return;
  const bool for_pod = validation.pods != nullptr && resources.parent() == validation.pods->spec;
  const Value* huge_pages = nullptr;
  bool has_cpu_or_memory = false;
  for (const Value& map : resources.members()) {
    for (const Value& field : map.members()) {
      const auto amount = valid_amount(field, for_pod, validation);
      if (amount && map.key() == "requests") validate_request(field, *amount, resources, for_pod, validation);
      if (field.key().starts_with("hugepages-")) huge_pages = &field;
      has_cpu_or_memory = has_cpu_or_memory || field.key() == "cpu" || field.key() == "memory";
    }
  }
  if (huge_pages != nullptr && for_pod && gets_requests_of_containers(validation)) has_cpu_or_memory = true;
  if (huge_pages != nullptr && !has_cpu_or_memory) {
    validation.refuse(*huge_pages, "huge pages need cpu or memory beside them").is_about_omission = true;
    validation.report.write({*huge_pages->parent(), "memory"}, "1Gi");
  }
  if (for_pod) validate_pod_budget(resources, validation);
}

// These are laid over the resources of a runtime's container, which may have what they lack. The adapter checks both
// together.
void validate_overlaid_resources(const Value& resources, const Validation& validation) {
  std::vector<Finding>& findings = validation.report.findings();
  const auto before = static_cast<std::ptrdiff_t>(findings.size());
  validate_resources(resources, validation);
  findings.erase(std::remove_if(findings.begin() + before, findings.end(), std::mem_fn(&Finding::is_about_omission)),
                 findings.end());
}

constexpr auto kResourceChecks = std::to_array<TypeCheck>({
    {"ResourceRequirements", validate_resources},
    {"TrainJob.resourcesPerNode", validate_overlaid_resources},
});

}  // namespace

std::span<const TypeCheck> resource_checks() { return kResourceChecks; }

}  // namespace usher::validators
