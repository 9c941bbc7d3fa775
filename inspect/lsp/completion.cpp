#include "inspect/lsp/completion.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/keys.h"
#include "base/text.h"
#include "document/layout.h"
#include "view/queue_tree.h"

namespace usher::inspect::lsp {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::string last_match(std::string_view text, const RE2& pattern) {
  re2::StringPiece rest(text.data(), text.size());
  std::string last;
  for (std::string found; RE2::FindAndConsume(&rest, pattern, &found);) last = found;
  return last;
}

// The key that the text ends with, as in `key: "` or `key: [a, `. Empty if it ends with none.
std::string key_before(std::string_view text) {
  static const RE2 key(R"(([\w./-]+)["']?:\s+(?:\[[^\]{]*)?["']?$)");
  return last_match(text, key);
}

// The key of the map or list that is open at the end of `before`.
std::string enclosing_key(std::string_view before) {
  std::size_t begin = document::line_begin(before, before.size());
  const std::string_view line = before.substr(begin);
  if (const std::size_t brace = line.find_last_of("{}"); brace != kNowhere && line[brace] == '{')
    return key_before(line.substr(0, brace));
  const std::size_t indent = std::min(line.find_first_not_of(" -"), line.size());
  static const RE2 opens(R"(([\w./-]+)["']?:\s*[{\[]?\s*(?:#.*)?$)");
  while (begin > 0) {
    const std::size_t end = std::exchange(begin, document::line_begin(before, begin - 1)) - 1;
    const std::string_view above = before.substr(begin, end - begin);
    const std::size_t first = above.find_first_not_of(" -\r");
    if (first < indent && above[first] != '#') return last_match(above, opens);
  }
  return {};
}

class Choices {
 public:
  explicit Choices(const Checker& checker) : policy_(checker.policy()), cluster_(checker.cluster()) {}

  void add_queues(std::string_view key, std::string_view namespace_name) {
    if (key == keys::kKueueQueue) {
      for (const auto& [name, queue] : cluster_.get<LocalQueue>(namespace_name).all())
        add(name, "ClusterQueue " + queue->cluster_queue);
    }
    if (key == policy_.queues.key && policy_.queues.tree) add_leaves(policy_.queues.tree->root(), &Queue::path);
    const bool is_volcanos = key == keys::kVolcanoQueue || key == keys::kVolcanoQueueLabel || key == "queue";
    if (is_volcanos && cluster_.volcano) add_leaves(cluster_.volcano->root(), &Queue::name);
    if ((key == keys::kYuniKornQueue || key == "queue") && cluster_.yunikorn)
      add_leaves(cluster_.yunikorn->root(), &Queue::path);
    if (key == "kai.scheduler/queue" && cluster_.kai) add_leaves(cluster_.kai->root(), &Queue::name);
  }

  void add_levels() {
    for (const auto& [name, topology] : cluster_.get<Topology>().all()) {
      for (const std::string& level : topology->levels) add(level, "a level of the Topology " + std::string(name));
    }
    for (const std::string& level : policy_.topology_levels) add(level, "a level in the policy");
  }

  void add_label_keys() {
    if (cluster_.nodes) {
      for (const auto& [key, values] : cluster_.nodes->keys) add(key, "a node label");
    }
    for (const auto& [name, flavor] : cluster_.get<ResourceFlavor>().all()) {
      for (const auto& [key, value] : flavor->node_labels) add(key, "a label of the flavor " + std::string(name));
    }
    for (const std::string& key : policy_.partition_keys) add(key, "a partition key in the policy");
  }

  void add_label_values(std::string_view key) {
    if (const NodeIndex::Key* label = cluster_.nodes ? find(cluster_.nodes->keys, key) : nullptr) {
      for (const auto& [value, nodes] : label->values) add(value, "on nodes");
    }
    for (const auto& [name, flavor] : cluster_.get<ResourceFlavor>().all()) {
      for (const auto& [own_key, value] : flavor->node_labels) {
        if (own_key == key) add(value, "the flavor " + std::string(name));
      }
    }
    if (policy_.queues.tree && key == partition_key()) add_partitions(policy_.queues.tree->root());
  }

  std::string_view partition_key() const {
    return policy_.partition_keys.empty() ? keys::kPartition : policy_.partition_keys.front();
  }

  std::map<std::string, std::string> found;

 private:
  void add(std::string_view text, const std::string& about) { found.try_emplace(std::string(text), about); }

  void add_leaves(const Queue& queue, std::string Queue::* spelling) {
    if (queue.is_leaf && queue.parent != nullptr) add(queue.*spelling, "a queue");
    for (const Queue* child : queue.children) add_leaves(*child, spelling);
  }

  void add_partitions(const Queue& queue) {
    for (const std::string& label : queue.accessible_labels) {
      if (label != "*") add(label, "a label in the policy");
    }
    for (const Queue* child : queue.children) add_partitions(*child);
  }

  const Policy& policy_;
  const ClusterView& cluster_;
};

}  // namespace

Completions complete(std::string_view text, std::size_t offset, const Checker& checker) {
  constexpr auto kTakeLevel =
      std::to_array<std::string_view>({keys::kRequiredTopology, keys::kPreferredTopology, keys::kSliceTopology,
                                       keys::kExclusiveTopology, "topologyKey"});
  static const RE2 namespace_entry(R"(\bnamespace["']?: +["']?([a-z0-9-]+))");
  static const RE2 key_entry(R"(\bkey["']?: +["']?([\w./-]+))");
  const auto is_in_word = [](char byte) { return is_letter_or_digit(byte) || document::is_one_of(byte, "./_-"); };
  Completions result{offset, offset};
  while (result.begin > 0 && is_in_word(text[result.begin - 1])) --result.begin;
  while (result.end < text.size() && is_in_word(text[result.end])) ++result.end;
  result.is_quoted = result.begin > 0 && document::is_one_of(text[result.begin - 1], "\"'");

  const std::size_t start = text.substr(0, result.begin).rfind("\n---") + 1;
  const std::string_view before = text.substr(start, result.begin - start);
  const std::string key = key_before(before.substr(document::line_begin(before, before.size())));
  const std::string parent = enclosing_key(before);
  const bool selects_nodes = before.find("nodeSelectorTerms") != kNowhere || before.find("nodeAffinity") != kNowhere;

  Choices choices(checker);
  if (contains(kTakeLevel, key)) {
    choices.add_levels();
  } else if (parent == "nodeSelector") {
    key.empty() ? choices.add_label_keys() : choices.add_label_values(key);
  } else if (selects_nodes && key == "key" && parent != "tolerations") {
    choices.add_label_keys();
  } else if (selects_nodes && (key == "values" || (key.empty() && parent == "values"))) {
    choices.add_label_values(last_match(before, key_entry));
  } else if (key == keys::kLabelExpression) {
    choices.add_label_values(choices.partition_key());
  } else if (!key.empty()) {
    std::string namespace_name = checker.namespace_name();
    RE2::PartialMatch(std::string(text.substr(start, text.find("\n---", offset) - start)), namespace_entry,
                      &namespace_name);
    choices.add_queues(key, namespace_name);
  }
  result.choices = std::move(choices.found);
  return result;
}

}  // namespace usher::inspect::lsp
