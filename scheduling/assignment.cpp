#include "scheduling/assignment.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace usher::scheduling {
namespace {

constexpr int kMostAssignmentSteps = 20'000;

// What each flavor of a group has been given, in the order of the slots' options.
class Ledger {
 public:
  explicit Ledger(const FlavorSlot& any) : covered_(any.group->covered), given_(any.options.size() * covered_.size()) {}

  // `bound` is the most that the queue can get, or its own quota.
  bool has_room(const FlavorSlot& slot, std::size_t option, Quantity Quota::* bound) {
    return slot.options[option].objection == Objection::kNone &&
           std::ranges::all_of(slot.total, [&](const Resource& resource) {
             const Quota* quota = quota_for(resource.name, *slot.options[option].flavor->quotas);
             return quota == nullptr || given(option, resource.name) + resource.amount <= quota->*bound;
           });
  }

  bool take(const FlavorSlot& slot, std::size_t option) {
    if (!has_room(slot, option, &Quota::most)) return false;
    for (const auto& [name, amount] : slot.total) given(option, name) = given(option, name) + amount;
    return true;
  }

  void give_back(const FlavorSlot& slot, std::size_t option) {
    for (const auto& [name, amount] : slot.total) given(option, name) = given(option, name) - amount;
  }

 private:
  Quantity& given(std::size_t option, const std::string& resource) {
    const auto position = static_cast<std::size_t>(std::ranges::find(covered_, resource) - covered_.begin());
    return given_[option * covered_.size() + position];
  }

  const std::vector<std::string>& covered_;
  std::vector<Quantity> given_;
};

}  // namespace

std::vector<Assignment> assignments_tried(std::span<const FlavorSlot> slots, const ClusterQueue& queue) {
  constexpr std::size_t kMostCycles = 16;
  std::vector<Assignment> tried;
  std::vector<std::size_t> starts(slots.size());
  for (std::set<std::vector<std::size_t>> seen; seen.insert(starts).second;) {
    if (seen.size() > kMostCycles) return {};
    std::map<const ResourceGroup*, Ledger> ledgers;
    Assignment assignment;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      Ledger& ledger = ledgers.try_emplace(slots[i].group, slots[i]).first->second;
      const std::size_t end = slots[i].options.size();
      const auto first_within = [&](Quantity Quota::* bound, std::size_t from) {
        while (from < end && !ledger.has_room(slots[i], from, bound)) ++from;
        return from;
      };
      // A queue that avoids borrowing looks through all the later flavors before it borrows in one.
      const std::size_t last_seen = first_within(queue.avoids_borrowing ? &Quota::nominal : &Quota::most, starts[i]);
      const std::size_t option = last_seen < end ? last_seen : first_within(&Quota::most, starts[i]);
      // Of several, it borrows from the nearest cohort, which usher does not work out.
      if (last_seen == end && option < end && queue.cohorts.size() > 1 && first_within(&Quota::most, option + 1) < end)
        return {};
      if (option == end) {
        // The slots from this one on have no flavor to go on from.
        std::fill(starts.begin() + static_cast<std::ptrdiff_t>(i), starts.end(), 0);
        break;
      }
      assignment.push_back(slots[i].options[option].flavor);
      ledger.take(slots[i], option);
      starts[i] = last_seen + 1 >= end ? 0 : last_seen + 1;
    }
    if (assignment.size() == slots.size()) tried.push_back(std::move(assignment));
  }
  return tried;
}

bool fit_together(std::span<const FlavorSlot* const> slots) {
  if (slots.empty()) return true;
  Ledger ledger(*slots.front());
  std::vector<std::size_t> chosen;
  chosen.reserve(slots.size());
  std::size_t option = 0;
  for (int steps = 0; steps < kMostAssignmentSteps && chosen.size() < slots.size(); ++steps) {
    const FlavorSlot& slot = *slots[chosen.size()];
    if (option == slot.options.size()) {
      if (chosen.empty()) return false;
      option = chosen.back();
      chosen.pop_back();
      ledger.give_back(*slots[chosen.size()], option++);
    } else if (ledger.take(slot, option)) {
      chosen.push_back(option);
      option = 0;
    } else {
      ++option;
    }
  }
  return true;
}

}  // namespace usher::scheduling
