#include "validators/queue/queue_limits.h"

#include <algorithm>

namespace usher::validators {
namespace {

using NameField = std::vector<std::string> UsageLimit::*;

const UsageLimit* limit_naming(const Queue& queue, NameField names, std::string_view name) {
  const auto found =
      std::ranges::find_if(queue.limits, [&](const UsageLimit& limit) { return contains(limit.*names, name); });
  return found == queue.limits.end() ? nullptr : &*found;
}

// A user's own limit replaces the one for all users.
const UsageLimit* user_limit(const Queue& queue, const User* user) {
  const auto names_someone = [](const UsageLimit& limit) {
    return !limit.users.empty() && !contains(limit.users, "*");
  };
  if (user == nullptr && std::ranges::any_of(queue.limits, names_someone)) return nullptr;
  const UsageLimit* own = user == nullptr ? nullptr : limit_naming(queue, &UsageLimit::users, user->name);
  return own != nullptr ? own : limit_naming(queue, &UsageLimit::users, "*");
}

// YuniKorn counts an application for one group: the first of the user's that a limit names, going up from the queue.
std::string_view counted_group(const Queue& leaf, const User& user) {
  for (const Queue* queue = &leaf; queue != nullptr && !user.groups.empty(); queue = queue->parent) {
    for (const UsageLimit& limit : queue->limits) {
      const auto found = std::ranges::find_first_of(limit.groups, user.groups);
      if (found != limit.groups.end()) return *found;
    }
    if (limit_naming(*queue, &UsageLimit::groups, "*") != nullptr) return "*";
  }
  return {};
}

}  // namespace

std::vector<QueueLimit> limits_of(const Queue& queue, const User* user) {
  std::vector<QueueLimit> limits;
  const std::string_view group = user == nullptr ? "" : counted_group(queue, *user);
  for (const Queue* above = &queue; above != nullptr; above = above->parent) {
    const auto tighten = [&](const Resources& resources, const std::string& for_whom) {
      for (const Resource& most : resources) {
        const auto known =
            std::ranges::find(limits, most.name, [](const QueueLimit& limit) { return limit.most.name; });
        if (known == limits.end()) {
          limits.push_back({most, above, for_whom});
        } else if (most.amount < known->most.amount) {
          *known = {most, above, for_whom};
        }
      }
    };
    // The root's maximum is the size of the cluster, whatever is written.
    if (above->parent != nullptr) tighten(above->most, {});
    if (const auto* limit = user_limit(*above, user))
      tighten(limit->most, user == nullptr ? "each user" : "user " + quote(user->name));
    if (const auto* limit = group.empty() ? nullptr : limit_naming(*above, &UsageLimit::groups, group))
      tighten(limit->most, "group " + quote(group));
  }
  return limits;
}

}  // namespace usher::validators
