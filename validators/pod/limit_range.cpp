#include "validators/pod/containers.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// Holds one container, or one pod, against one item of a LimitRange.
class RangeCheck {
 public:
  RangeCheck(const Subject& subject, std::string_view range, const PodSet& pods, const Value* container, Report& report)
      : subject_(subject), range_(range), pods_(pods), container_(container), report_(report) {}

  void run(const LimitRange::Item& item, const Resources& requests, const Resources& limits) {
    for (const auto& [resource, most] : item.most) {
      const Quantity highest = std::max(amount_of(limits, resource), amount_of(requests, resource));
      if (highest > most) {
        refuse(resource, amount_of(limits, resource) > most ? "limits" : "requests", highest, "at most " + most.text());
        container_ != nullptr ? write_both(resource, most, std::greater()) : advise_smaller_limits(resource, most);
      } else if (find_amount(limits, resource) == nullptr) {
        want_stated(resource, "limits", most);
      }
    }
    for (const auto& [resource, least] : item.least) {
      const Quantity* request = find_amount(requests, resource);
      if (request == nullptr) want_stated(resource, "requests", least);
      if (request == nullptr || *request >= least) continue;
      refuse(resource, "requests", *request, "at least " + least.text());
      write_both(resource, least, std::less());
    }
    for (const auto& [resource, ratio] : item.most_ratio)
      check_ratio(resource, ratio, amount_of(requests, resource), amount_of(limits, resource));
    if (container_ != nullptr) check_default_limits(item, requests, limits);
    if (container_ != nullptr && subject_.kueue().local_queue != nullptr) check_default_requests(item);
  }

 private:
  const Value& resources() const { return container_ != nullptr ? (*container_)["resources"] : Value::absent(); }
  std::string who() const {
    return container_ != nullptr ? name_container(*container_) : "a pod of " + name_pods(subject_.workload, pods_);
  }
  FieldPath path_to(std::string_view map, std::string_view resource) const {
    const Value& containers = (*pods_.spec)["containers"];
    const Value& container = container_ != nullptr                            ? *container_
                             : containers.size() > 0 && containers.is_array() ? *containers.items().begin()
                                                                              : *pods_.pod_template;
    return subject_.workload.path_of(container).child("resources").child(map).child(resource);
  }

  Finding& add(Severity severity, FieldPath path, std::string message) {
    Finding& finding = report_.add(severity, std::move(path), std::move(message), {});
    finding.rests_on = {subject_.name_of<LimitRange>()};
    finding.offender = finding.message;
    return finding;
  }

  void refuse(std::string_view resource, std::string_view map, Quantity amount, const std::string& bound) {
    add(Severity::kError, path_to(map, resource),
        fmt::format("{} has {} {} in its {}, and the LimitRange {} allows {}", who(), amount.text(),
                    printable(resource), map, quote(range_), bound));
    report_.remedy(fmt::format("ask an administrator to widen the LimitRange {}", quote(range_))).needs_administrator();
  }

  void want_stated(std::string_view resource, std::string_view map, Quantity amount) {
    add(Severity::kWarning, path_to(map, resource),
        fmt::format("the LimitRange {} wants {} to have {} in its {}", quote(range_), who(), printable(resource), map));
    report_.write(path_to(map, resource), amount.text());
  }

  template <class IsBeyond>
  void write_both(const std::string& resource, Quantity bound, IsBeyond is_beyond) {
    RemedyBuilder remedy = report_.remedy("write " + entry_line(resource, bound.text())).smaller_pods();
    for (const std::string_view map : {"requests", "limits"}) {
      const Value& field = resources()[map][resource];
      if (const auto amount = Quantity::parse(field.text()); amount && is_beyond(*amount, bound))
        remedy.set(field, bound.text());
    }
  }

  void advise_smaller_limits(const std::string& resource, Quantity most) {
    advise_smaller_pods(subject_, pods_, resource, most, report_);
    report_.remedy(fmt::format("lower the containers' {} to {} together", printable(resource), most.text()))
        .smaller_pods();
  }

  void check_ratio(const std::string& resource, Quantity ratio, Quantity request, Quantity limit) {
    if (request.is_zero() || limit.is_zero()) {
      return want_stated(resource, limit.is_zero() ? "limits" : "requests",
                         std::max({request, limit, Quantity::units(1)}));
    }
    if (limit.approximate() <= request.approximate() * ratio.approximate() * (1 + 1e-12)) return;
    add(Severity::kError, path_to("limits", resource),
        fmt::format("the {} limit of {}, {}, is more than {:g} times its request, {}, which is all that the LimitRange "
                    "{} allows",
                    printable(resource), who(), limit.text(), ratio.approximate(), request.text(), quote(range_)));
    report_.write(path_to("limits", resource), request.text());
  }

  void check_default_limits(const LimitRange::Item& item, const Resources& requests, const Resources& limits) {
    for (const auto& [resource, limit] : item.default_limits) {
      const Quantity request = amount_of(requests, resource);
      const Quantity* most = find_amount(item.most, resource);
      if (request <= limit || request <= amount_of(limits, resource) || resources()["limits"][resource].is_set() ||
          (most != nullptr && request > *most))
        continue;
      // With several LimitRanges, any of their defaults may be the one that is applied.
      add(error_if(subject_.known<LimitRange>().size() == 1), path_to("requests", resource),
          fmt::format("{} requests {} {} and states no limit, so the LimitRange {} gives it the lower limit {}", who(),
                      request.text(), printable(resource), quote(range_), limit.text()))
          .is_about_omission = true;
      report_.write(path_to("limits", resource), request.text());
    }
  }

  // A pod would request its own limit. Kueue fills the default into the template first, and then finds it invalid.
  void check_default_requests(const LimitRange::Item& item) {
    for (const auto& [resource, request] : item.default_requests) {
      const Value& limit = resources()["limits"][resource];
      if (resources()["requests"][resource].is_set() || Quantity::parse(limit.text()).value_or(request) >= request)
        continue;
      add(Severity::kWarning, path_to("limits", resource),
          fmt::format(
              "{} requests no {}, so Kueue gives it the default of the LimitRange {}, {}, which is above its limit",
              who(), printable(resource), quote(range_), request.text()))
          .is_about_omission = true;
      report_.write(path_to("requests", resource), limit.text());
    }
  }

  const Subject& subject_;
  std::string_view range_;
  const PodSet& pods_;
  const Value* container_;
  Report& report_;
};

void check_limit_range(const Subject& subject, Report& report) {
  const auto ranges = subject.known<LimitRange>();
  if (ranges.size() == 0) return;
  const Subject::ContainerDefaults& defaults = subject.container_defaults();
  for (const auto& entry : ranges.all()) {
    for (const LimitRange::Item& item : entry.second->items) {
      for_each_pod_to_admit(subject, [&](const PodSet& pods) {
        if (!pods.is_whole_template) return;
        if (item.for_pod) {
          return RangeCheck(subject, entry.first, pods, nullptr, report)
              .run(item, pod_requests(pods, defaults.requests, CountedBy::kScheduler), pod_limits(subject, pods));
        }
        for_each_container(*pods.spec, [&](const Value& container) {
          const Value& resources = container["resources"];
          RangeCheck(subject, entry.first, pods, &container, report)
              .run(item, container_requests(resources, defaults.requests), container_limits(subject, resources));
        });
      });
    }
  }
}

}  // namespace

extern constinit const Rule kLimitRangeRule{
    .id = "pod/limit-range",
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .is_about_size = true,
    .summary = "A request or limit is outside what the namespace's LimitRange allows.",
    .explanation =
        "This covers the minimum, the maximum and the ratio, for a container or a pod, after the defaults are filled "
        "in. A default limit below a container's own request gets its pod refused too.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   containers:
-    - resources: {limits: {memory: 64Gi}}
+    - resources: {limits: {memory: 32Gi}}
)",
                .cluster = R"(
apiVersion: v1
kind: LimitRange
metadata: {name: sizes, namespace: ml}
spec:
  limits: [{type: Container, max: {memory: 32Gi}}]
)"},
    .check = check_limit_range,
};

}  // namespace usher::validators
