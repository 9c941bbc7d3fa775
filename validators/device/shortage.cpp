#include "validators/device/shortage.h"

#include "cel/program.h"
#include "scheduling/gpu_shares.h"
#include "validators/device/claims.h"
#include "validators/device/shares.h"
#include "validators/device/traits.h"
#include "validators/node/misfit.h"
#include "validators/node/tolerations.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

using scheduling::DeviceShortage;

std::string describe_alternative(const DeviceAlternative& asked) {
  return fmt::format("{} of the class {}", asked.takes_all ? "all devices" : count_of(asked.count, "device"),
                     quote(asked.device_class));
}

const Value& item_where(const Value& list, std::string_view dotted_key, std::string_view text) {
  for (const Value& item : list.items()) {
    if (item.at(dotted_key).text() == text) return item;
  }
  return Value::absent();
}

// Words one shortage, at the claim's own line if the claim is at hand.
class ShortageReporter {
 public:
  ShortageReporter(const DeviceShortage& shortage, const std::string& claim, const Value& field, const Value& devices,
                   Report& report)
      : shortage_(shortage),
        asked_(*shortage.alternative),
        claim_(claim),
        field_(field),
        devices_(devices),
        report_(report) {}

  void run() {
    switch (shortage_.kind) {
      case DeviceShortage::Kind::kTooLarge:
        warn(fields()["count"], fmt::format("{} asks for {} devices, and no claim gets more than {}", claim_,
                                            shortage_.count, DeviceClaim::kMostDevices));
        report_.remedy("divide the devices among several claims or pods");
        return;
      case DeviceShortage::Kind::kNoDevices:
        warn(fields()["deviceClassName"], asks("the cluster has none"));
        return ask_administrator("; its driver may not be running");
      case DeviceShortage::Kind::kSelectorFails:
      case DeviceShortage::Kind::kNotSelected: return report_selector();
      case DeviceShortage::Kind::kTainted:
        warn(fields(), asks("each that matches has a taint that the request does not tolerate, such as " +
                            describe(shortage_.sorts.front()->taints.front())));
        return ask_administrator(" without a taint");
      case DeviceShortage::Kind::kTooFew:
        warn(fields()["count"], asks(fmt::format("no node has more than {}{}", shortage_.count,
                                                 asked_.selectors.empty() ? "" : " that match")));
        report_.remedy(fmt::format("ask for {} in each pod, and run more pods", shortage_.count)).smaller_pods();
        return ask_administrator(", all on one node");
      case DeviceShortage::Kind::kConstraint: return report_constraint();
      case DeviceShortage::Kind::kNotTogether:
      case DeviceShortage::Kind::kElsewhere: break;
    }
    warn(devices_["requests"], asks("no node has those together with the other devices that a pod claims"));
    report_.remedy("divide the requests among pods, since no device serves two of them");
    ask_administrator(" beside the others");
  }

 private:
  const Value& fields() const {
    const Value& request = item_where(devices_["requests"], "name", shortage_.request->name);
    return *alternatives_in(request).at(
        request.exists() ? static_cast<std::size_t>(&asked_ - shortage_.request->alternatives.data()) : 0);
  }

  std::string asks(const std::string& but) const {
    const bool has_more = shortage_.request->alternatives.size() > 1 &&
                          shortage_.kind != DeviceShortage::Kind::kSelectorFails &&
                          shortage_.kind < DeviceShortage::Kind::kConstraint;
    return fmt::format("{} asks for {}, and {}{}", claim_, describe_alternative(asked_), but,
                       has_more ? "; no other alternative fits either" : "");
  }

  void warn(const Value& own, std::string message) { report_.warning(own.exists() ? own : field_, std::move(message)); }

  void ask_administrator(std::string_view more) {
    report_.remedy(fmt::format("ask an administrator for {}{}", describe_alternative(asked_), more))
        .needs_administrator();
  }

  void advise(const TraitComparison& comparison, const Value& own) {
    if (comparison.change.empty()) return;
    RemedyBuilder remedy =
        report_.remedy(fmt::format("write {}{}", comparison.change, own.exists() ? "" : " in " + claim_));
    if (own.exists()) remedy.set(own, comparison.corrected);
  }

  void report_selector() {
    const std::string_view source = shortage_.selector->source();
    const Value& own = item_where(fields()["selectors"], "cel.expression", source).at("cel.expression");
    const TraitComparison comparison = compare_selector(*shortage_.selector, shortage_.sorts);
    const std::string facts = comparison.facts.empty() ? "" : ": " + comparison.facts;
    const bool fails = shortage_.kind == DeviceShortage::Kind::kSelectorFails;
    warn(own, asks(fails ? fmt::format("a selector fails on one of them ({}), which stops the scheduler{}",
                                       printable(shorten(shortage_.error, 120)), facts)
                         : fmt::format("none meets the selector {}{}", quote(source), facts)));
    advise(comparison, own);
    if (!comparison.change.empty()) return;
    report_.remedy(
        fails ? "guard an attribute that some devices lack with has(), and compare it with a value of its own type"
              : "select a value that the devices have");
    if (!fails) ask_administrator(" to meet it");
  }

  void report_constraint() {
    const DeviceConstraint& constraint = *shortage_.constraint;
    const std::string_view key = constraint.must_differ ? "distinctAttribute" : "matchAttribute";
    const Value& own = item_where(devices_["constraints"], key, constraint.attribute)[key];
    const std::string wish =
        fmt::format("{} asks for devices with {} {}", claim_, constraint.must_differ ? "each a different" : "the same",
                    quote(constraint.attribute));
    if (const std::optional<TraitComparison> absence = compare_attribute(constraint.attribute, shortage_.sorts)) {
      warn(own, fmt::format("{}, and {}", wish, absence->facts));
      advise(*absence, own);
    } else if (asked_.takes_all) {
      warn(own, fmt::format("{}, and takes all that a node has, though they differ in it", wish));
    } else {
      const bool says_count = !constraint.must_differ && shortage_.count < asked_.count;
      warn(own, fmt::format("{}, and no node has enough of those{}", wish,
                            says_count ? fmt::format(": it needs {}, and at most {} have one value",
                                                     describe_alternative(asked_), shortage_.count)
                                       : ""));
    }
    report_.remedy("drop the constraint, or let it cover fewer devices, if the job can do without it");
  }

  const DeviceShortage& shortage_;
  const DeviceAlternative& asked_;
  const std::string& claim_;
  const Value& field_;
  const Value& devices_;
  Report& report_;
};

// Says what keeps the pods from the nodes that do have their devices.
void report_elsewhere(const Subject& subject, const PodSet& pods, const NodeFit& fit, NodeSet nodes, const Value& field,
                      Report& report) {
  const NodeIndex& index = *subject.cluster.nodes;
  const PodSetDemand& demand = subject.demand(pods);
  const std::string lead = fmt::format("{} needs {}, and each node that could give it that",
                                       name_one_pod(subject.workload, pods), describe_devices(demand.devices));
  NodeSet reachable = nodes;
  reachable.keep(fit.reachable);
  NodeSet tolerated = reachable;
  const Taint* taint = fit.tolerations(subject.fitting().supply(), demand).keep_tolerated(tolerated);
  if (!tolerated.empty()) {
    report.warning(field, lead + " is too small for the pod's other requests",
                   "lower its CPU or memory, or ask an administrator for a larger node");
  } else if (!reachable.empty()) {
    report.warning(field, fmt::format("{} has a taint that it does not tolerate, such as {}", lead, describe(*taint)));
    advise_toleration(pods, *taint, report);
  } else {
    report.warning(field, fmt::format("{} is ruled out by its {}", lead,
                                      fit.flavors.empty() ? "nodeSelector, affinity or volumes"
                                                          : "flavor, nodeSelector or affinity"));
    for (const NodeRequirement& entry : pods.selector) {
      const NodeIndex::Key* key = find(index.keys, entry.key);
      if (key == nullptr) continue;
      const auto there =
          std::ranges::find_if(key->values, [&](const auto& value) { return nodes.intersects(value.second); });
      if (there != key->values.end() && !entry.admits(there->first)) report.write(*entry.field, there->first);
      advise_dropping(*entry.field, report);
    }
    report.remedy("ask an administrator for such devices on the nodes" + name_nodes(subject, pods, fit))
        .needs_administrator();
  }
}

void report_large_share(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report) {
  const scheduling::DeviceDemand& demand = subject.demand(pods).devices;
  const auto [count, memory] = scheduling::largest_gpus(*subject.cluster.nodes, fit.without_devices, demand.shared_by);
  const bool by_kai = demand.shared_by == scheduling::DeviceDemand::SharedBy::kKai;
  const auto too_large =
      std::ranges::find_if(demand.shares, [&, most = memory](const auto& one) { return one.memory > most; });
  const scheduling::GpuShare& share = too_large != demand.shares.end()
                                          ? *too_large
                                          : *std::ranges::max_element(demand.shares, {}, &scheduling::GpuShare::gpus);
  const Value& holder =
      by_kai ? *pods.metadata.annotations.node
             : std::next((*pods.spec)["containers"].items().begin(), static_cast<std::ptrdiff_t>(share.container))
                   ->at("resources.limits");
  const auto or_template = [&](const Value& field) -> const Value& {
    return field.exists() ? field : *pods.pod_template;
  };
  const std::string who = name_one_pod(subject.workload, pods);
  const std::string nodes = name_nodes(subject, pods, fit);
  if (count > 0 && share.memory > memory) {
    const std::string_view key = by_kai ? kKaiMemory : kHamiMemory;
    report.warning(
        or_template(holder[key]),
        fmt::format("{} asks for {} {}, which must come from one GPU, and the largest on the nodes{} has {} MiB", who,
                    share.memory, key, nodes, memory));
    report.remedy(fmt::format("ask for at most {} on each GPU, and for more GPUs", memory));
  } else {
    report.warning(or_template(holder[by_kai ? kKaiDevices : scheduling::kGpu]),
                   fmt::format("{} needs {}, and no node{} has {}", who, describe_devices(demand), nodes,
                               count == 0           ? "a GPU to share"
                               : count < share.gpus ? "more than " + count_of(count, "GPU")
                                                    : "enough of that size"));
  }
  report.remedy("ask an administrator for a node with such GPUs").needs_administrator();
}

}  // namespace

void report_device_shortage(const DeviceShortage& shortage, const std::string& claim, const Value& field,
                            const Value& devices, Report& report) {
  ShortageReporter(shortage, claim, field, devices, report).run();
}

void report_lack_of_devices(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report) {
  const PodSetDemand& demand = subject.demand(pods);
  const scheduling::DeviceFit& devices = *subject.fitting().device_fit(demand);
  NodeSet with_devices = subject.cluster.nodes->all();
  devices.keep_holding(with_devices, 1);
  NodeSet with_claims = fit.without_devices;
  if (devices.claims) scheduling::DeviceFit{devices.claims}.keep_usable(with_claims);
  if (!with_claims.empty()) {
    return with_devices.empty() ? report_large_share(subject, pods, fit, report)
                                : report_elsewhere(subject, pods, fit, with_devices, *pods.pod_template, report);
  }
  const DeviceShortage shortage = find_device_shortage(*subject.cluster.devices, *devices.claims, &fit.without_devices);
  const scheduling::ClaimDemand& claim = demand.devices.claims[shortage.claim];
  if (shortage.kind != DeviceShortage::Kind::kElsewhere)
    return report_device_shortage(shortage, name_claim(claim), field_of(pods, claim), Value::absent(), report);
  report_elsewhere(subject, pods, fit, with_devices, field_of(pods, claim), report);
  if (shortage.count > 0 && shortage.count < shortage.alternative->count)
    report.findings().back().message += fmt::format("; no node that it may use has more than {}", shortage.count);
}

std::string describe_devices(const scheduling::DeviceDemand& demand) {
  std::vector<std::string> parts;
  for (const scheduling::ClaimDemand& claim : demand.claims) {
    for (const DeviceRequest& request : claim.devices->requests) {
      const DeviceAlternative& first = request.alternatives.front();
      parts.push_back(describe_alternative(first) + (request.alternatives.size() > 1 ? " or an alternative"
                                                     : first.selectors.empty()       ? ""
                                                                                     : " with its selector"));
    }
  }
  for (const scheduling::GpuShare& share : demand.shares) {
    const std::string part = share.memory > 0     ? fmt::format("{} MiB", share.memory)
                             : share.fraction < 1 ? fmt::format("{:g}", share.fraction)
                                                  : "all the memory";
    parts.push_back(fmt::format("{}{} of {}", part,
                                share.cores > 0 ? fmt::format(" and {}% of the cores", share.cores) : "",
                                share.gpus == 1 ? "a GPU" : "each of " + count_of(share.gpus, "GPU")));
  }
  return list_of(views_of(parts), 3);
}

}  // namespace usher::validators
