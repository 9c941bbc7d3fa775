#include "scheduling/device_shortage.h"

#include <algorithm>
#include <utility>

namespace usher::scheduling {
namespace {

class ShortageFinder {
 public:
  using Request = DeviceMatches::Request;
  using Alternative = DeviceMatches::Alternative;
  using enum DeviceShortage::Kind;

  ShortageFinder(const DeviceIndex& index, const DeviceMatches& matches)
      : index_(index), matches_(matches), allocator_(index, matches) {}

  DeviceShortage of_failure(const Allocator::Failure& failure) const {
    if (failure.constraint != nullptr)
      return of_constraint(*failure.request, *failure.alternative, *failure.constraint);
    DeviceShortage shortage = about(kSelectorFails, *failure.request, *failure.alternative);
    const DeviceSelection selection = select(*failure.alternative)[failure.sort];
    shortage.selector = selection.selector;
    shortage.error = selection.error;
    shortage.sorts = sorts_from(Match::kNotSelected, *failure.alternative);
    return shortage;
  }

  DeviceShortage of_any_node() {
    std::map<std::size_t, std::int64_t> sizes;
    for (const Request& request : matches_.requests) {
      std::int64_t least = PodsPerNode::kAny;
      for (const Alternative& one : request.alternatives) least = std::min(least, least_needed(one));
      sizes[request.claim] += least;
      if (sizes[request.claim] <= DeviceClaim::kMostDevices) continue;
      DeviceShortage shortage = about(kTooLarge, request, request.alternatives.front());
      shortage.count = sizes[request.claim];
      return shortage;
    }
    for (const Request& request : matches_.requests) {
      if (!is_met(request)) return of_request(request);
    }
    // The constraint to blame is the first without which, and without those before it, some node would do.
    std::vector<Request> loosened = matches_.requests;
    const bool is_short_anyway = !fits_without_constraints();
    for (std::size_t constraint = 0; constraint < matches_.constraints.size() && !is_short_anyway; ++constraint) {
      std::optional<DeviceShortage> shortage;
      for (Request& request : loosened) {
        for (Alternative& alternative : request.alternatives) {
          if (std::erase(alternative.constraints, constraint) > 0 && !shortage)
            shortage = of_constraint(request, alternative, matches_.constraints[constraint]);
        }
      }
      if (shortage && fits_somewhere(loosened)) return *shortage;
    }
    return about(kNotTogether, matches_.requests.front(), matches_.requests.front().alternatives.front());
  }

  DeviceShortage of_these_nodes(const NodeSet* nodes) const {
    const auto unmet =
        std::ranges::find_if_not(matches_.requests, [&](const Request& one) { return is_met(one, nodes); });
    const Request& request = unmet == matches_.requests.end() ? matches_.requests.front() : *unmet;
    DeviceShortage shortage = about(kElsewhere, request, request.alternatives.front());
    shortage.count = most_on_a_node(request.alternatives.front(), nodes);
    return shortage;
  }

 private:
  static DeviceShortage about(DeviceShortage::Kind kind, const Request& request, const Alternative& alternative) {
    return {kind, request.claim, request.asked, alternative.asked};
  }

  bool is_met(const Request& request, const NodeSet* nodes = nullptr) const {
    return std::ranges::any_of(request.alternatives,
                               [&](const Alternative& one) { return most_on_a_node(one, nodes) >= least_needed(one); });
  }

  static std::int64_t least_needed(const Alternative& alternative) { return devices_needed({}, alternative); }

  std::vector<DeviceSelection> select(const Alternative& alternative) const {
    std::int64_t steps = DeviceIndex::kSelectorSteps;
    return index_.select(*alternative.asked, steps);
  }

  std::vector<const DeviceSort*> sorts_from(Match least, const Alternative& alternative) const {
    std::vector<const DeviceSort*> sorts;
    for (std::size_t sort = 0; sort < index_.sorts.size(); ++sort) {
      if (alternative.by_sort[sort] >= least) sorts.push_back(&index_.sorts[sort]);
    }
    return sorts;
  }

  std::int64_t most_on_a_node(const Alternative& alternative, const NodeSet* nodes = nullptr) const {
    std::int64_t most = 0;
    for (const DeviceIndex::Group& group : index_.groups) {
      if (nodes == nullptr || nodes->intersects(group.nodes))
        most = std::max(most, devices_matching(group.stock, alternative));
    }
    return most;
  }

  bool fits_somewhere(Allocator::Requests requests) {
    return std::ranges::any_of(index_.groups,
                               [&](const auto& group) { return allocator_.fits(group.stock, requests); });
  }

  bool fits_without_constraints() {
    std::vector<Request> requests = matches_.requests;
    for (Request& request : requests) {
      for (Alternative& alternative : request.alternatives) alternative.constraints.clear();
    }
    return fits_somewhere(requests);
  }

  DeviceShortage of_request(const Request& request) const {
    const Alternative& alternative = request.alternatives.front();
    DeviceShortage shortage = about(kTooFew, request, alternative);
    shortage.count = most_on_a_node(alternative);
    if (shortage.count > 0) return shortage;
    shortage.sorts = sorts_from(Match::kTainted, alternative);
    shortage.kind = shortage.sorts.empty() ? kNoDevices : kTainted;
    if (shortage.kind == kTainted) return shortage;
    // The selector to blame is the last that any device gets to.
    const std::vector<DeviceSelection> selections = select(alternative);
    std::size_t most_passed = 0;
    for (std::size_t sort = 0; sort < index_.sorts.size(); ++sort) {
      if (alternative.by_sort[sort] == Match::kError)
        return of_failure({&request, &alternative, static_cast<std::uint32_t>(sort)});
      const DeviceSelection& selection = selections[sort];
      if (selection.match != Match::kNotSelected || selection.selectors_passed < most_passed) continue;
      most_passed = selection.selectors_passed;
      if (std::exchange(shortage.selector, selection.selector) != selection.selector) shortage.sorts.clear();
      shortage.sorts.push_back(&index_.sorts[sort]);
      shortage.kind = kNotSelected;
    }
    return shortage;
  }

  DeviceShortage of_constraint(const Request& request, const Alternative& alternative,
                               const DeviceMatches::Constraint& constraint) const {
    DeviceShortage shortage = about(kConstraint, request, alternative);
    shortage.constraint = constraint.asked;
    shortage.sorts = sorts_from(Match::kPerhaps, alternative);
    for (const DeviceIndex::Group& group : index_.groups) {
      std::map<int, std::int64_t> with_value;
      for (const auto& [sort, count] : group.stock) {
        if (alternative.takes(sort) && constraint.by_sort[sort] != DeviceMatches::Constraint::kAbsent)
          shortage.count = std::max(shortage.count, with_value[constraint.by_sort[sort]] += count);
      }
    }
    return shortage;
  }

  const DeviceIndex& index_;
  const DeviceMatches& matches_;
  Allocator allocator_;
};

}  // namespace

DeviceShortage find_device_shortage(const DeviceIndex& index, const ClaimFit& fit, const NodeSet* nodes) {
  ShortageFinder finder(index, fit.matches);
  if (const Allocator::Failure* failure = nodes != nullptr ? fit.failure_among(*nodes) : nullptr)
    return finder.of_failure(*failure);
  if (!fit.fits_somewhere)
    return fit.failures.empty() ? finder.of_any_node() : finder.of_failure(fit.failures.front().failure);
  return finder.of_these_nodes(nodes);
}

}  // namespace usher::scheduling
