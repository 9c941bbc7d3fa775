#include "view/queue_tree.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/text.h"

namespace usher {

QueueTree::QueueTree() {
  const Queue& root =
      queues_.emplace_back(Queue{.name = "root", .path = "root", .accessible_labels = {"*"}, .is_leaf = false});
  by_path_.emplace(root.path, &root);
}

Queue* QueueTree::add(Queue& parent, std::string_view name) {
  std::string path = parent.path + '.' + without_dots(name);
  if (by_path_.contains(path)) return nullptr;
  Queue& queue = queues_.emplace_back(Queue{.name = std::string(name),
                                            .path = std::move(path),
                                            .accessible_labels = parent.accessible_labels,
                                            .default_label = parent.default_label,
                                            .parent = &parent,
                                            .unchecked = parent.unchecked,
                                            .stopped_by = parent.stopped_by,
                                            .guard = parent.guard});
  parent.is_leaf = false;
  parent.children.push_back(&queue);
  by_path_.emplace(queue.path, &queue);
  by_name_[queue.name].push_back(&queue);
  return &queue;
}

void QueueTree::finish() {
  for (const auto& entry : by_name_) {
    const std::string folded = lower(entry.first);
    forwards_.push_back({folded, entry.first});
    backwards_.push_back({{folded.rbegin(), folded.rend()}, entry.first});
  }
  std::ranges::sort(forwards_, {}, &Spelling::sort_key);
  std::ranges::sort(backwards_, {}, &Spelling::sort_key);
}

const Queue* QueueTree::at(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : found->second;
}

const Queue& QueueTree::deepest(std::string_view path) const {
  const Queue* queue = &root();
  while (queue->path.size() < path.size()) {
    const Queue* child = at(path.substr(0, path.find('.', queue->path.size() + 1)));
    if (child == nullptr) break;
    queue = child;
  }
  return *queue;
}

std::span<const Queue* const> QueueTree::named(std::string_view name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return {};
  return found->second;
}

std::vector<std::string_view> QueueTree::similar_names(std::string_view name) const {
  constexpr std::ptrdiff_t kReach = 24;
  const std::string folded = lower(name);
  const std::size_t limit = folded.size() < 5 ? 1 : 2;
  std::vector<std::pair<std::size_t, std::string_view>> ranked;
  const auto gather = [&](const std::vector<Spelling>& sorted, const std::string& key) {
    const auto middle = std::ranges::lower_bound(sorted, key, {}, &Spelling::sort_key);
    const auto last = middle + std::min(kReach, sorted.end() - middle);
    for (auto near = middle - std::min(kReach, middle - sorted.begin()); near != last; ++near) {
      const std::size_t distance = edit_distance(key, near->sort_key, limit);
      if (distance <= limit) ranked.emplace_back(distance, near->name);
    }
  };
  gather(forwards_, folded);
  gather(backwards_, {folded.rbegin(), folded.rend()});
  std::ranges::sort(ranked);
  std::vector<std::string_view> names;
  for (const auto& [distance, near] : ranked) {
    if (distance == ranked.front().first && (names.empty() || names.back() != near)) names.push_back(near);
  }
  return names;
}

std::string without_dots(std::string_view name) {
  std::string segment;
  for (const char character : name) {
    if (character == '.') {
      segment += "_dot_";
    } else {
      segment += character;
    }
  }
  return segment;
}

bool may_use_label(const Queue& queue, std::string_view label) {
  return contains(queue.accessible_labels, label) || contains(queue.accessible_labels, "*");
}

bool is_queue_character(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         (character >= '0' && character <= '9') || character == '_' || character == '-';
}

std::string_view queue_path_error(std::string_view path) {
  if (path.empty()) return "is empty";
  if (path.size() > 1024) return "is longer than 1024 characters";
  if (path.find(' ') != std::string_view::npos) return "has a space";
  if (path.front() == '.') return "starts with a dot";
  if (path.back() == '.') return "ends with a dot";
  if (path.find("..") != std::string_view::npos) return "has an empty segment between two dots";
  const auto fits = [](char character) { return character == '.' || is_queue_character(character); };
  return std::ranges::all_of(path, fits) ? "" : "has a character other than letters, digits, _, - and dots";
}

bool is_yunikorn_account(std::string_view name, std::string_view punctuation, bool of_user) {
  if (of_user && name.ends_with('$')) name.remove_suffix(1);
  if (name.empty() || name.find_first_of("0123456789-") == 0 || !is_queue_character(name.front())) return false;
  return std::ranges::all_of(name, [&](char character) {
    return is_queue_character(character) || punctuation.find(character) != std::string_view::npos;
  });
}

std::string_view yunikorn_name_error(std::string_view name) {
  if (name.empty()) return "has an empty segment";
  if (name.size() > 64) return "has a segment of more than 64 characters";
  const auto fits = [](char character) {
    return is_queue_character(character) || std::string_view(":#/@").find(character) != std::string_view::npos;
  };
  return std::ranges::all_of(name, fits) ? "" : "has a character other than letters, digits and _-:#/@";
}

std::string from_root(std::string_view path) {
  return (path == "root" || path.starts_with("root.") ? "" : "root.") + std::string(path);
}

QueueLookup look_up(const QueueTree& tree, std::string_view name) {
  std::string path = from_root(name);
  if (const Queue* queue = tree.at(path)) return {std::move(path), queue};
  if (name.find('.') == std::string_view::npos) {
    const auto queues = tree.named(name);
    if (queues.size() == 1) return {queues.front()->path, queues.front()};
    return {.ambiguous = !queues.empty()};
  }
  const Queue* parent = tree.at(std::string_view(path).substr(0, path.rfind('.')));
  if (parent != nullptr && parent->auto_create) return {std::move(path), parent};
  return {};
}

}  // namespace usher
