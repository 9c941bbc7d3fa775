#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "policy/schedulers.h"

namespace usher::policy {
namespace {

// Volcano's own limit is 5 by default.
constexpr int kDeepestVolcanoQueue = 32;

class QueueObjectTree {
 public:
  explicit QueueObjectTree(std::span<const QueueObject> queues) {
    for (const QueueObject& queue : queues) {
      if (!queue.name.empty()) by_name_[queue.name] = &queue;
    }
    if (const auto root = by_name_.extract("root")) {
      tree_->root().quotas = root.mapped()->quotas;
    }
    for (const auto& [name, queue] : by_name_) {
      children_[queue->parent.empty() ? std::string_view("root") : queue->parent].push_back(queue);
    }
  }

  std::shared_ptr<const QueueTree> build() {
    add_children(tree_->root(), 1);
    for (const auto& [name, queue] : by_name_) {
      if (!tree_->named(name).empty()) continue;
      tree_->gaps.push_back(fmt::format("queue {} has the parent {}, which does not lead to root: it is not judged",
                                        quote(name), quote(queue->parent)));
      if (Queue* orphan = tree_->add(tree_->root(), name)) orphan->unchecked = true;
    }
    tree_->finish();
    return tree_;
  }

 private:
  void add_children(Queue& parent, int depth) {
    if (depth > kDeepestVolcanoQueue) return;
    for (const QueueObject* child : children_[parent.name]) {
      Queue* queue = tree_->add(parent, child->name);
      if (queue == nullptr) continue;
      queue->quotas = child->quotas;
      queue->most = child->most;
      queue->state = child->state;
      // Without a status, as in a file written by hand, it will follow its parent.
      if (child->state == "Open") {
        queue->stopped_by = nullptr;
      } else if (!child->state.empty() && queue->stopped_by == nullptr) {
        queue->stopped_by = queue;
      }
      add_children(*queue, depth + 1);
    }
  }

  std::shared_ptr<QueueTree> tree_ = std::make_shared<QueueTree>();
  std::map<std::string_view, const QueueObject*> by_name_;
  std::map<std::string_view, std::vector<const QueueObject*>> children_;
};

}  // namespace

std::shared_ptr<const QueueTree> volcano_tree(std::span<const QueueObject> queues) {
  std::vector<QueueObject> all{{.name = "default"}};
  all.insert(all.end(), queues.begin(), queues.end());
  return tree_of(all);
}

std::shared_ptr<const QueueTree> tree_of(std::span<const QueueObject> queues) {
  return QueueObjectTree(queues).build();
}

}  // namespace usher::policy
