#include "policy/load_queues.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "base/names.h"
#include "view/queue_tree.h"

namespace usher::policy {
namespace {

// Each queue holds a copy of the labels that it inherits.
constexpr std::size_t kMostInheritedLabels = 500'000;

const std::string& node_label_of(const Setting& setting) {
  const std::string_view fault = label_value_error(setting.text());
  if (!fault.empty()) setting.fail(fmt::format("the node label {} {}", quote(setting.scalar), fault));
  return setting.scalar;
}

std::shared_ptr<const AccessList> access_list_of(const Setting& submit) {
  submit.allow_only({"users", "groups", "namespaces"});
  auto list = std::make_shared<AccessList>();
  for (const Setting& user : submit["users"].items()) list->users.add(user.text());
  for (const Setting& group : submit["groups"].items()) list->groups.add(group.text());
  for (const Setting& namespace_name : submit["namespaces"].items()) list->namespaces.add(namespace_name.text());
  return list;
}

class TreeLoader {
 public:
  TreeLoader(QueueTree& tree, const Policy& policy) : tree_(tree), policy_(policy) {}

  void add_children(const Setting& children, Queue& parent) {
    for (const Setting& child : children.items()) {
      child.allow_only({"name", "accessibleLabels", "defaultLabel", "submit", "state", "autoCreate", "unchecked",
                        "help", "children"});
      Queue& queue = add(child.required("name"), parent);
      read_labels(child, queue);
      queue.help = child["help"].text();
      if (child["submit"].given()) {
        queue.submit = access_list_of(child["submit"]);
        queue.guard = &queue;
      }
      if (child["state"].choice({"running", "stopped"}) == 1 && queue.stopped_by == nullptr) queue.stopped_by = &queue;
      queue.auto_create = child["autoCreate"].flag();
      if (child["unchecked"].flag()) queue.unchecked = true;
      queue.is_leaf = !queue.auto_create;
      add_children(child["children"], queue);
    }
  }

 private:
  Queue& add(const Setting& name, Queue& parent) {
    const std::string quoted = quote(name.text());
    if (name.scalar.find('.') != std::string::npos) {
      name.fail(
          fmt::format("the queue name {} has a dot; write each level under \"children\" of the one above", quoted));
    }
    if (name.scalar.empty() || !std::ranges::all_of(name.scalar, is_queue_character)) {
      name.fail(fmt::format("the queue name {} must be made of letters, digits, _ and -", quoted));
    }
    if (parent.parent == nullptr && name.scalar == "root") {
      name.fail("\"tree\" lists the children of root; leave root itself out");
    }
    Queue* queue = tree_.add(parent, name.scalar);
    if (queue == nullptr) name.fail(fmt::format("{} has two queues named {}", parent.path, quoted));
    if (const auto fault = queue_path_error(queue->path); !fault.empty()) {
      name.fail(fmt::format("the path of {} {}", quoted, fault));
    }
    labels_ += queue->accessible_labels.size();
    if (labels_ > kMostInheritedLabels) {
      name.fail(fmt::format("the queues inherit more than {} accessible labels in all", kMostInheritedLabels));
    }
    return *queue;
  }

  void read_labels(const Setting& setting, Queue& queue) const {
    std::vector<std::string>& labels = queue.accessible_labels;
    if (setting["accessibleLabels"].given()) labels.clear();
    for (const Setting& label : setting["accessibleLabels"].items()) {
      labels.push_back(label.text() == "*" ? label.scalar : node_label_of(label));
    }
    const Setting& fallback = setting["defaultLabel"];
    if (fallback.given()) queue.default_label = node_label_of(fallback);
    if (fallback.scalar.empty()) return;
    if (policy_.partition_keys.empty() || policy_.partition_keys.front() == "*") {
      fallback.fail("\"defaultLabel\" needs a node label to go under; list that key first in nodeLabels.partitionKeys");
    }
    if (!contains(labels, "*") && !contains(labels, fallback.scalar)) {
      fallback.fail(fmt::format("the default label {} is not among the accessibleLabels of {}", quote(fallback.scalar),
                                queue.path));
    }
  }

  QueueTree& tree_;
  const Policy& policy_;
  std::size_t labels_ = 0;
};

// The target with a letter in place of each variable.
std::string sample_of(std::string_view target, const Setting& place) {
  static constexpr std::array<std::string_view, 4> kVariables{"%user", "%primary_group", "%secondary_group",
                                                              "%namespace"};
  std::string sample;
  for (std::size_t at = target.find('%'); at != std::string_view::npos; at = target.find('%')) {
    sample.append(target.substr(0, at)).push_back('x');
    target.remove_prefix(at);
    const auto* known = std::ranges::find_if(kVariables, [&](std::string_view name) {
      return target.starts_with(name) && target.find_first_of("abcdefghijklmnopqrstuvwxyz", name.size()) != name.size();
    });
    if (known == kVariables.end()) {
      const std::string_view word = target.substr(0, target.find('.'));
      place.fail(fmt::format("unknown variable {}{}", quote(word), suggestion(word, kVariables)));
    }
    target.remove_prefix(known->size());
  }
  return sample.append(target);
}

[[noreturn]] void fail_on_target(const QueueTree& tree, std::string_view name, const Setting& place) {
  const std::string path = from_root(name);
  const std::string_view rest = std::string_view(path).substr(tree.deepest(path).path.size() + 1);
  const auto similar = tree.similar_names(rest.substr(0, rest.find('.')));
  place.fail(fmt::format("the tree has no queue {}{}", quote(name),
                         similar.empty() ? "" : fmt::format("; did you mean {}?", tree.named(similar[0])[0]->path)));
}

// A target without variables becomes its full path; one with a parent gets "root." in front.
std::string checked_target(std::string_view target, const Setting& place, const QueueTree& tree) {
  if (target == "%specified" || target == "%default") return std::string(target);
  if (const auto fault = queue_path_error(sample_of(target, place)); !fault.empty()) {
    place.fail(fmt::format("the queue path {} {}", quote(target), fault));
  }
  if (target.find('%') == std::string_view::npos) {
    const QueueLookup found = look_up(tree, target);
    if (found.ambiguous) {
      place.fail(fmt::format("several queues are named {}; write the full path", quote(target)));
    }
    if (found.queue == nullptr) fail_on_target(tree, target, place);
    if (!found.takes_work()) place.fail(fmt::format("{} is not a leaf, so it takes no work", found.path));
    return found.path;
  }
  if (target.find('.') == std::string_view::npos) return std::string(target);
  std::string path = from_root(target);
  const std::string fixed = path.substr(0, path.rfind('.', path.find('%')));
  const Queue* parent = tree.at(fixed);
  if (parent == nullptr) fail_on_target(tree, fixed, place);
  if (parent->is_leaf) place.fail(fmt::format("{} has no children; give it \"autoCreate: true\"", fixed));
  return path;
}

// u:USER:QUEUE or g:GROUP:QUEUE. Kubernetes' names of users have colons themselves.
Mapping short_mapping(const Setting& rule, const QueueTree& tree) {
  const std::string& text = rule.text();
  const std::size_t last = text.rfind(':');
  if ((!text.starts_with("u:") && !text.starts_with("g:")) || last <= 2) {
    rule.fail(fmt::format("the placement rule {} is not of the form u:USER:QUEUE or g:GROUP:QUEUE", quote(text)));
  }
  const std::string who = text.substr(0, last) == "u:%user" ? "*" : text.substr(2, last - 2);
  if (who.starts_with('%')) rule.fail(fmt::format("{} matches nobody; u:%user matches everyone", quote(who)));
  Mapping mapping{.target = checked_target(text.substr(last + 1), rule, tree)};
  (text.front() == 'u' ? mapping.user : mapping.group) = who;
  return mapping;
}

Mapping long_mapping(const Setting& rule, const QueueTree& tree) {
  rule.allow_only(
      {"user", "group", "namespace", "specified", "queue", "create", "fallback", "reject", "setDefault", "unchecked"});
  const auto condition = [&](std::string_view key) {
    const Setting& value = rule[key];
    if (value.given() && value.text().empty()) {
      value.fail(fmt::format("\"{}\" is empty; leave it out to match all", key));
    }
    return key == "user" && value.scalar == "%user" ? "*" : value.scalar;
  };
  Mapping mapping{condition("user"), condition("group"), condition("namespace")};
  if (rule["specified"].given()) mapping.specified = rule["specified"].flag();
  mapping.creates = !rule["create"].given() || rule["create"].flag();
  mapping.fallback = static_cast<Mapping::Fallback>(rule["fallback"].choice({"reject", "skip", "default"}));
  const bool is_unchecked = rule["unchecked"].flag();
  const std::array actions{rule["queue"].given(), is_unchecked, rule["reject"].flag(), rule["setDefault"].given()};
  if (std::ranges::count(actions, true) > 1) {
    (rule["queue"].given() ? rule["queue"] : rule)
        .fail(R"(a rule has either "queue" or "unchecked: true", "reject: true" or "setDefault")");
  }
  if (rule["reject"].flag()) mapping.action = Mapping::Action::kReject;
  if (rule["setDefault"].given()) mapping.action = Mapping::Action::kSetDefault;
  if (is_unchecked || rule["reject"].flag()) return mapping;
  const Setting& queue = rule["setDefault"].given() ? rule["setDefault"] : rule.required("queue");
  mapping.target = checked_target(queue.text(), queue, tree);
  return mapping;
}

void read_queue_keys(const Setting& queues, Policy::Queues& into) {
  for (const auto& [name, key] : {std::pair{"key", &into.key}, {"writeTo", &into.write_to}}) {
    const Setting& setting = queues[name];
    if (!setting.given()) continue;
    *key = label_key_of(setting);
    if (*key == keys::kQueuePath) {
      setting.fail(fmt::format("{} is usher's own record; choose another key", *key));
    }
  }
  if (into.write_to == keys::kVolcanoQueue || into.write_to == keys::kVolcanoQueueLabel) {
    queues["writeTo"].fail("Volcano knows a queue by its name alone, and would not find the full path written here");
  }
}

}  // namespace

const std::string& label_key_of(const Setting& setting) {
  const std::string_view fault = label_key_error(setting.text());
  if (!fault.empty()) setting.fail(fmt::format("the key {} {}", quote(setting.scalar), fault));
  return setting.scalar;
}

void load_queues(const Setting& queues, Policy& policy) {
  queues.allow_only({"key", "writeTo", "required", "tree", "placement", "overrideSpecified", "yunikorn"});
  read_queue_keys(queues, policy.queues);
  const Setting& required = queues["required"];
  if (required.shape == Setting::Shape::kList) {
    for (const Setting& kind : required.items()) policy.queues.required_kinds.push_back(kind.text());
  }
  policy.queues.required = required.shape == Setting::Shape::kList ? !required.children.empty() : required.flag();
  queues["yunikorn"].allow_only({"allPods"});
  policy.queues.yunikorn_takes_all_pods = queues["yunikorn"]["allPods"].flag();

  auto tree = std::make_shared<QueueTree>();
  TreeLoader(*tree, policy).add_children(queues["tree"], tree->root());
  tree->finish();
  const bool empty = tree->root().children.empty();
  for (const Setting& rule : queues["placement"].items()) {
    if (empty) rule.fail("a placement rule needs queues to place work in; list them in queues.tree");
    tree->mappings.add(rule.shape == Setting::Shape::kMap ? long_mapping(rule, *tree) : short_mapping(rule, *tree));
  }
  tree->override_specified = queues["overrideSpecified"].flag();
  if (!empty) policy.queues.tree = std::move(tree);
}

}  // namespace usher::policy
