#include "view/queue_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

namespace usher {
namespace {

bool is_exact_name(std::string_view entry) { return !entry.empty() && entry.find('*') == std::string_view::npos; }

}  // namespace

void NameList::add(std::string_view entry) {
  if (!names_.emplace(entry).second) return;
  entries_.emplace_back(entry);
  if (!is_exact_name(entry)) patterns_.emplace_back(entry);
}

bool NameList::matches(std::string_view name) const {
  return names_.contains(name) ||
         std::ranges::any_of(patterns_, [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

Answer AccessList::admits(const User* user, std::string_view namespace_name) const {
  if (namespaces.matches(namespace_name) || users.matches("*") || groups.matches("*")) return Answer::kYes;
  if (user == nullptr) return users.entries().empty() && groups.entries().empty() ? Answer::kNo : Answer::kUnknown;
  const auto listed = [&](const std::string& group) { return groups.matches(group); };
  return users.matches(user->name) || std::ranges::any_of(user->groups, listed) ? Answer::kYes : Answer::kNo;
}

std::string AccessList::text() const {
  constexpr std::size_t kShown = 8;
  std::vector<std::string> parts;
  for (const auto& [noun, list] : {std::pair{"user", &users}, {"group", &groups}, {"namespace", &namespaces}}) {
    const std::size_t count = list->entries().size();
    if (count == 0) continue;
    const auto first = list->entries().begin();
    const std::vector<std::string_view> shown(first, first + static_cast<std::ptrdiff_t>(std::min(count, kShown)));
    parts.push_back(fmt::format("{}{} {}{}", noun, count == 1 ? "" : "s", list_of(shown, kShown),
                                count > kShown ? fmt::format(" and {} more", count - kShown) : ""));
  }
  return parts.empty() ? "nobody" : fmt::format("{}", fmt::join(parts, "; "));
}

Answer Mapping::matches(const User* submitter, std::string_view submitted_in) const {
  if (!namespace_name.empty() && !glob_matches(namespace_name, submitted_in)) return Answer::kNo;
  const bool any_user = user.empty() || user == "*";
  if (any_user && group.empty()) return Answer::kYes;
  if (submitter == nullptr) return Answer::kUnknown;
  if (!any_user && !glob_matches(user, submitter->name)) return Answer::kNo;
  const auto fits = [&](const std::string& name) { return glob_matches(group, name); };
  return group.empty() || std::ranges::any_of(submitter->groups, fits) ? Answer::kYes : Answer::kNo;
}

std::string Mapping::text() const {
  std::vector<std::string> conditions;
  if (!user.empty() && user != "*") conditions.push_back("user " + user);
  if (!group.empty()) conditions.push_back("group " + group);
  if (!namespace_name.empty()) conditions.push_back("namespace " + namespace_name);
  if (specified) conditions.emplace_back(*specified ? "a queue is named" : "no queue is named");
  if (conditions.empty()) conditions.emplace_back("anyone");
  std::string result = action == Action::kReject ? "rejected" : target.empty() ? "not checked" : target;
  if (action == Action::kSetDefault) result += " is the default from here on";
  if (!creates) result += ", if it is listed";
  if (fallback != Fallback::kReject)
    result += fallback == Fallback::kSkip ? ", else the next rule" : ", else the default";
  return printable(fmt::format("{} -> {}", fmt::join(conditions, ", "), result));
}

void Mappings::add(Mapping mapping) {
  Positions& positions = is_exact_name(mapping.user)             ? by_user_[mapping.user]
                         : is_exact_name(mapping.group)          ? by_group_[mapping.group]
                         : is_exact_name(mapping.namespace_name) ? by_namespace_[mapping.namespace_name]
                                                                 : patterned_;
  positions.push_back(all_.size());
  all_.push_back(std::move(mapping));
}

const Mapping* Mappings::first(const User* user, std::string_view namespace_name, const Mapping* passed) const {
  const std::ptrdiff_t start = passed == nullptr ? 0 : passed - all_.data() + 1;
  const auto possible = [&](const Mapping& mapping) { return mapping.matches(user, namespace_name) != Answer::kNo; };
  if (user == nullptr) {
    const auto found = std::find_if(all_.begin() + start, all_.end(), possible);
    return found == all_.end() ? nullptr : &*found;
  }
  std::size_t best = all_.size();
  const auto consider = [&](const Positions* positions) {
    if (positions == nullptr) return;
    for (const std::size_t position :
         std::span(std::ranges::lower_bound(*positions, static_cast<std::size_t>(start)), positions->end())) {
      if (position >= best) return;
      if (possible(all_[position])) best = position;
    }
  };
  consider(find(by_user_, user->name));
  for (const std::string& group : user->groups) consider(find(by_group_, group));
  consider(find(by_namespace_, namespace_name));
  consider(&patterned_);
  return best == all_.size() ? nullptr : &all_[best];
}

}  // namespace usher
