#include "scheduling/allocation.h"

#include <algorithm>
#include <set>

namespace usher::scheduling {
namespace {

using Constraint = DeviceMatches::Constraint;

bool is_covered_by(const DeviceMatches::Alternative& alternative, std::size_t constraint) {
  return std::ranges::find(alternative.constraints, constraint) != alternative.constraints.end();
}

// Whether the devices that "All" takes are sure to break the constraint.
bool all_break(Allocator::Stock stock, const DeviceMatches::Alternative& alternative, const Constraint& constraint) {
  std::set<int> values;
  for (const auto& [sort, count] : stock) {
    if (alternative.by_sort[sort] == Match::kYes) values.insert(constraint.by_sort[sort]);
  }
  values.erase(Constraint::kUnknown);
  return !constraint.asked->must_differ && (values.size() > 1 || values.contains(Constraint::kAbsent));
}

}  // namespace

std::int64_t devices_matching(Allocator::Stock stock, const DeviceMatches::Alternative& alternative) {
  std::int64_t matching = 0;
  for (const auto& [sort, count] : stock) matching += alternative.takes(sort) ? count : 0;
  return matching;
}

std::int64_t devices_needed(Allocator::Stock stock, const DeviceMatches::Alternative& alternative) {
  if (!alternative.asked->takes_all) return alternative.asked->count;
  std::int64_t certain = 0;
  for (const auto& [sort, count] : stock) certain += alternative.by_sort[sort] == Match::kYes ? count : 0;
  return std::max<std::int64_t>(certain, 1);
}

bool Allocator::fits(Stock stock, Requests requests) {
  stock_ = stock;
  requests_ = requests;
  chosen_.assign(requests.size(), nullptr);
  values_.assign(matches_.constraints.size(), Constraint::kAbsent);
  return choose_alternatives(0);
}

bool Allocator::choose_alternatives(std::size_t request) {
  if (request == requests_.size()) return choose_values(0);
  if (!spend((request + 1) * (stock_.size() + 1))) return true;
  std::int64_t in_claim = 0;
  for (std::size_t earlier = 0; earlier < request; ++earlier) {
    if (requests_[earlier].claim == requests_[request].claim) in_claim += devices_needed(stock_, *chosen_[earlier]);
  }
  return std::ranges::any_of(requests_[request].alternatives, [&](const Alternative& alternative) {
    const std::int64_t needed = devices_needed(stock_, alternative);
    chosen_[request] = &alternative;
    return needed <= devices_matching(stock_, alternative) && in_claim + needed <= DeviceClaim::kMostDevices &&
           choose_alternatives(request + 1);
  });
}

bool Allocator::choose_values(std::size_t constraint) {
  if (!spend(stock_.size() + 1)) return true;
  if (constraint == values_.size()) return hand_out();
  const auto covered =
      std::ranges::find_if(chosen_, [&](const Alternative* one) { return is_covered_by(*one, constraint); });
  if (covered == chosen_.end()) return choose_values(constraint + 1);
  const Constraint& tie = matches_.constraints[constraint];
  if (tie.asked->must_differ) return has_distinct_values(constraint) && choose_values(constraint + 1);
  std::set<int> values;
  for (const auto& [sort, count] : stock_) values.insert(tie.by_sort[sort]);
  values.erase(Constraint::kAbsent);
  return std::ranges::any_of(values, [&](int value) {
    values_[constraint] = value;
    return choose_values(constraint + 1);
  });
}

// That there are enough values is necessary, and is all that is asked.
bool Allocator::has_distinct_values(std::size_t constraint) const {
  std::set<int> values;
  std::int64_t needed = 0;
  for (const Alternative* alternative : chosen_) {
    if (!is_covered_by(*alternative, constraint)) continue;
    needed += devices_needed(stock_, *alternative);
    for (const auto& [sort, count] : stock_) {
      if (alternative->takes(sort)) values.insert(matches_.constraints[constraint].by_sort[sort]);
    }
  }
  values.erase(Constraint::kAbsent);
  return values.contains(Constraint::kUnknown) || std::ssize(values) >= needed;
}

bool Allocator::is_eligible(const Alternative& alternative, std::uint32_t sort) const {
  return alternative.takes(sort) && std::ranges::all_of(alternative.constraints, [&](std::size_t constraint) {
           const Constraint& tie = matches_.constraints[constraint];
           const int value = tie.by_sort[sort];
           return value != Constraint::kAbsent &&
                  (tie.asked->must_differ || value == Constraint::kUnknown || value == values_[constraint]);
         });
}

bool Allocator::hand_out() {
  free_.clear();
  for (const auto& [sort, count] : stock_) free_.push_back(index_.sorts[sort].serves_many_claims ? 0 : count);
  taken_.assign(chosen_.size(), std::vector<std::int64_t>(stock_.size()));
  for (std::size_t request = 0; request < chosen_.size(); ++request) {
    const Alternative& alternative = *chosen_[request];
    std::int64_t needed = devices_needed(stock_, alternative);
    // These leave the device to other requests too.
    for (const auto& [sort, count] : stock_) {
      const bool is_not_used_up = alternative.asked->has_admin_access || index_.sorts[sort].serves_many_claims;
      if (is_not_used_up && is_eligible(alternative, sort)) needed -= count;
    }
    if (needed > 0 && alternative.asked->has_admin_access) return false;
    for (; needed > 0; --needed) {
      std::vector<bool> visited(stock_.size());
      if (!take_one(request, visited)) return false;
      if (steps_ < 0) return true;
    }
  }
  return true;
}

// Takes a free device, or one from another request that can have a different one instead.
bool Allocator::take_one(std::size_t request, std::vector<bool>& visited) {
  if (!spend(stock_.size())) return true;
  const auto is_open = [&](std::size_t at) { return !visited[at] && is_eligible(*chosen_[request], stock_[at].sort); };
  for (std::size_t at = 0; at < stock_.size(); ++at) {
    if (free_[at] == 0 || !is_open(at)) continue;
    --free_[at];
    ++taken_[request][at];
    return true;
  }
  for (std::size_t at = 0; at < stock_.size(); ++at) {
    if (!is_open(at)) continue;
    visited[at] = true;
    for (std::size_t other = 0; other < chosen_.size(); ++other) {
      if (other == request || taken_[other][at] == 0 || !take_one(other, visited)) continue;
      --taken_[other][at];
      ++taken_[request][at];
      return true;
    }
  }
  return false;
}

// Whether the scheduler has to try what `probe` stands for: the requests before it leave room for that, and the pod
// does not fit with this alternative or an earlier one.
bool Allocator::is_reached(Stock stock, std::size_t request, std::size_t alternative, const Alternative& probe) {
  std::vector<DeviceMatches::Request> requests = matches_.requests;
  if (!spend(requests.size() * (1 + (index_.sorts.size() / 16)))) return false;
  requests[request].alternatives.resize(alternative + 1);
  if (fits(stock, requests)) return false;
  requests.resize(request + 1);
  requests[request].alternatives = {probe};
  return fits(stock, requests) && steps_ >= 0;
}

std::optional<Allocator::Failure> Allocator::failure(Stock stock) {
  static const DeviceAlternative one_device;
  for (std::size_t at = 0; at < matches_.requests.size(); ++at) {
    const DeviceMatches::Request& request = matches_.requests[at];
    for (std::size_t choice = 0; choice < request.alternatives.size(); ++choice) {
      const Alternative& alternative = request.alternatives[choice];
      if (!spend(stock.size()) || devices_needed(stock, alternative) > DeviceClaim::kMostDevices) continue;
      for (const auto& [sort, count] : stock) {
        if (alternative.by_sort[sort] != Match::kError) continue;
        // The devices for "All" are listed before the search starts.
        if (alternative.asked->takes_all) return Failure{&request, &alternative, sort};
        Alternative probe{&one_device, std::vector(index_.sorts.size(), Match::kOutsideClass)};
        probe.by_sort[sort] = Match::kYes;
        if (is_reached(stock, at, choice, probe)) return Failure{&request, &alternative, sort};
      }
      for (const std::size_t position : alternative.constraints) {
        const Constraint& constraint = matches_.constraints[position];
        if (alternative.asked->takes_all && all_break(stock, alternative, constraint) &&
            is_reached(stock, at, choice, {alternative.asked, alternative.by_sort}))
          return Failure{&request, &alternative, 0, &constraint};
      }
    }
  }
  return std::nullopt;
}

}  // namespace usher::scheduling
