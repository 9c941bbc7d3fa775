#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/quantity.h"
#include "view/queue_rules.h"

namespace usher {

// As the scheduler's configuration spells it. It is shown, never judged by.
struct QueueQuota {
  std::string resource;
  std::string guaranteed;
  std::string most;
  bool operator==(const QueueQuota&) const = default;
};

// One of YuniKorn's limits on what a user, or a group together, may use in a queue. An entry may be "*".
struct UsageLimit {
  std::vector<std::string> users;
  std::vector<std::string> groups;
  Resources most;
};

// One queue, with all that it inherits filled in.
struct Queue {
  std::string name;
  std::string path;                            // root.a.b
  std::vector<std::string> accessible_labels;  // "*" is every label
  std::string default_label;

  const Queue* parent = nullptr;
  std::vector<const Queue*> children;
  bool is_leaf = true;
  bool auto_create = false;
  // There may be queues below it that usher does not know.
  bool unchecked = false;
  std::string state;                         // the scheduler's own word, if it has one
  const Queue* stopped_by = nullptr;         // itself or an ancestor
  std::shared_ptr<const AccessList> submit;  // its own
  const Queue* guard = nullptr;              // the nearest with a `submit`, itself included
  std::vector<QueueQuota> quotas;
  // These two are its own. Those of its ancestors hold as well.
  Resources most;
  std::vector<UsageLimit> limits;
  std::string sort_policy;  // YuniKorn's; empty unless this queue sets one
  std::string help;         // whom to ask; empty unless this queue names someone
};

// The queues of a policy, of YuniKorn or of Volcano, with that scheduler's rules for finding one.
// No lookup costs more in a large tree than in a small one.
class QueueTree {
 public:
  QueueTree();
  QueueTree(const QueueTree&) = delete;
  QueueTree& operator=(const QueueTree&) = delete;

  // The child inherits from `parent` as that is now. Null if it has a child of this name.
  Queue* add(Queue& parent, std::string_view name);
  // To be called after the last add().
  void finish();

  Queue& root() { return queues_.front(); }
  const Queue& root() const { return queues_.front(); }
  const Queue* at(std::string_view path) const;
  // The queue at a path that starts with "root", or its deepest ancestor that exists.
  const Queue& deepest(std::string_view path) const;
  std::span<const Queue* const> named(std::string_view name) const;
  // Names of queues that `name` may be a typo for, nearest first.
  std::vector<std::string_view> similar_names(std::string_view name) const;

  // A policy's.
  Mappings mappings;
  bool override_specified = false;
  // YuniKorn's.
  std::vector<YuniKornRule> rules;
  bool groups_come_from_elsewhere = false;

  // What the source says and usher cannot represent, one sentence each.
  std::vector<std::string> gaps;
  // One of the gaps could affect any workload.
  bool unreliable = false;

 private:
  struct Spelling {
    std::string sort_key;
    std::string_view name;
  };

  std::deque<Queue> queues_;
  std::unordered_map<std::string_view, const Queue*> by_path_;
  std::unordered_map<std::string_view, std::vector<const Queue*>> by_name_;
  // A typo leaves the start or the end of a name intact, so the right name sorts near it in one of these.
  std::vector<Spelling> forwards_;
  std::vector<Spelling> backwards_;
};

// Each dot becomes _dot_, so that a name is one segment of a path.
std::string without_dots(std::string_view name);
// Whether the label, or "*", is among the queue's accessible ones.
bool may_use_label(const Queue& queue, std::string_view label);
// Whether a policy's queue may have this character in its name.
bool is_queue_character(char character);
// What is wrong with a policy's dotted path ("has an empty segment"), or nothing.
std::string_view queue_path_error(std::string_view path);
// Whether YuniKorn takes this as the name of a user or group. `punctuation` is what it allows besides '_' and '-'.
bool is_yunikorn_account(std::string_view name, std::string_view punctuation, bool of_user);
// What is wrong with one segment of a path of YuniKorn's, or nothing.
std::string_view yunikorn_name_error(std::string_view name);
// With "root." in front, unless it is there.
std::string from_root(std::string_view path);

// What a name means in a policy's tree.
struct QueueLookup {
  std::string path;              // empty unless it resolves
  const Queue* queue = nullptr;  // the queue, or the parent that creates it
  bool ambiguous = false;

  bool takes_work() const { return queue != nullptr && (queue->is_leaf || queue->path != path); }
};

QueueLookup look_up(const QueueTree& tree, std::string_view name);

}  // namespace usher
