#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "inspect/queues/listing.h"

namespace usher::inspect::queues {
namespace {

// A queue's own settings: what it inherits stands on the line of its ancestor.
void add_own_settings(const Queue& queue, std::vector<std::string>& facts) {
  if (queue.auto_create) facts.emplace_back("creates leaves on demand");
  if (!queue.is_leaf && !queue.auto_create && queue.children.empty()) facts.emplace_back("parent");
  if (queue.parent != nullptr && queue.unchecked && !queue.parent->unchecked) facts.emplace_back("unchecked");
  if (queue.parent != nullptr && queue.accessible_labels != queue.parent->accessible_labels) {
    facts.push_back(queue.accessible_labels.empty()
                        ? "labels: none"
                        : fmt::format("labels: {}", fmt::join(queue.accessible_labels, ", ")));
  }
  if (queue.parent != nullptr && queue.default_label != queue.parent->default_label) {
    facts.push_back("default label: " + (queue.default_label.empty() ? "none" : queue.default_label));
  }
  if (queue.submit) facts.push_back("submit: " + (queue.submit->users.matches("*") ? "anyone" : queue.submit->text()));
}

std::string amount_text(const QueueQuota& quota) {
  if (quota.most.empty() || quota.most == quota.guaranteed) {
    return fmt::format("{} {}", quota.resource, quota.guaranteed);
  }
  if (quota.guaranteed.empty()) return fmt::format("{} up to {}", quota.resource, quota.most);
  return fmt::format("{} {} (up to {})", quota.resource, quota.guaranteed, quota.most);
}

std::vector<std::string> facts_of(const ListedQueue& queue) {
  std::vector<std::string> facts;
  if (queue.in_tree == nullptr) facts.emplace_back(queue.type);
  if (queue.state != "running") {
    const std::string word = queue.in_tree == nullptr ? "" : queue.in_tree->stopped_by->state;
    facts.push_back(word.empty() ? queue.state : fmt::format("{} ({})", queue.state, word));
  }
  if (queue.in_tree != nullptr) add_own_settings(*queue.in_tree, facts);
  const std::string* flavor = nullptr;
  for (const ListedQuota& listed : queue.quotas) {
    const bool continues = flavor != nullptr && *flavor == listed.flavor;
    if (!continues) facts.push_back(listed.flavor.empty() ? "quota: " : fmt::format("quota on {}: ", listed.flavor));
    facts.back() += (continues ? ", " : "") + amount_text(listed.quota);
    flavor = &listed.flavor;
  }
  if (!queue.node_labels.empty()) facts.push_back(fmt::format("nodes: {}", fmt::join(queue.node_labels, ", ")));
  if (!queue.topology_levels.empty()) {
    facts.push_back(fmt::format("topology: {}", fmt::join(queue.topology_levels, " > ")));
  }
  return facts;
}

std::string one_listing_text(const Listing& listing) {
  constexpr std::size_t kWidestName = 48;
  std::size_t width = 0;
  for (const ListedQueue& queue : listing.queues) width = std::max(width, 2 * queue.depth + queue.name.size());
  width = std::min(width, kWidestName);

  std::string text = fmt::format("{}:\n", listing.source);
  for (const ListedQueue& queue : listing.queues) {
    std::string name = std::string(2 * queue.depth, ' ') + printable(queue.name);
    const std::vector<std::string> facts = facts_of(queue);
    if (facts.empty()) text += fmt::format("  {}\n", name);
    for (const std::string& fact : facts) {
      text += fmt::format("  {:{}}  {}\n", std::exchange(name, ""), width, printable(fact));
    }
  }
  if (!listing.placement.empty()) text += "  placement, in order:\n";
  for (const std::string& rule : listing.placement) text += fmt::format("    {}\n", rule);
  for (const std::string& note : listing.notes) text += fmt::format("  note: {}\n", printable(note));
  return text;
}

}  // namespace

std::string listing_text(const std::vector<Listing>& listings) {
  std::string text;
  for (const Listing& listing : listings) text += (text.empty() ? "" : "\n") + one_listing_text(listing);
  return text;
}

}  // namespace usher::inspect::queues
