#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/text.h"
#include "policy/schedulers.h"
#include "policy/setting.h"
#include "policy/yunikorn_names.h"

namespace usher::policy {
namespace {

// What YuniKorn does without a file: a queue for each namespace, open to all.
constexpr std::string_view kBuiltInYuniKorn =
    "partitions: [{name: default, queues: [{name: root, submitacl: '*'}],"
    " placementrules: [{name: tag, value: namespace, create: true}]}]";

std::vector<QueueQuota> yunikorn_quotas(const Setting& resources) {
  std::map<std::string_view, QueueQuota> by_name;
  for (const Setting& entry : resources["guaranteed"].entries()) by_name[entry.key].guaranteed = entry.spelling();
  for (const Setting& entry : resources["max"].entries()) by_name[entry.key].most = entry.spelling();
  std::vector<QueueQuota> quotas;
  quotas.reserve(by_name.size());
  for (const auto& [name, quota] : by_name) quotas.push_back({std::string(name), quota.guaranteed, quota.most});
  return quotas;
}

Resources yunikorn_resources(const Setting& map) {
  Resources resources;
  for (const Setting& entry : map.entries()) {
    const auto amount = Quantity::parse(trim(entry.spelling()));
    if (amount) merge(resources, entry.key == "vcore" ? "cpu" : entry.key, *amount, Merge::kKeep);
  }
  return resources;
}

void add_limits(const Setting& limits, Queue& queue) {
  for (const Setting& setting : limits.items()) {
    UsageLimit& limit = queue.limits.emplace_back();
    for (const Setting& user : setting["users"].items()) limit.users.push_back(user.spelling());
    for (const Setting& group : setting["groups"].items()) limit.groups.push_back(group.spelling());
    limit.most = yunikorn_resources(setting["maxresources"]);
  }
}

class YuniKornReader {
 public:
  std::shared_ptr<const QueueTree> read(const Setting& file) {
    expect(file, {"partitions", "checksum"});
    bool found = false;
    for (const Setting& partition : file["partitions"].items()) {
      const std::string name = lower(partition["name"].spelling());
      if (!name.empty() && name != "default") {
        note(partition.at, fmt::format("the partition {} is left out: pods go to \"default\"", quote(name)));
        continue;
      }
      if (std::exchange(found, true)) partition.fail("there are two partitions named \"default\"");
      read_partition(partition);
    }
    if (!found) give_up(file.at, "there is no partition \"default\"");
    tree_->finish();
    return tree_;
  }

 private:
  void note(const Position& at, std::string_view gap) {
    tree_->gaps.push_back(fmt::format("line {}: {}", at.line, gap));
  }

  void give_up(const Position& at, std::string_view cause) {
    note(at, fmt::format("{}, so no workload is judged by this configuration", cause));
    tree_->unreliable = true;
  }

  // Either YuniKorn refuses such a file and goes on with its last one, or it is newer than usher.
  void expect(const Setting& map, std::initializer_list<std::string_view> keys) {
    for (const Setting& entry : map.entries()) {
      if (contains(keys, entry.key)) continue;
      give_up(entry.key_at, fmt::format("usher does not know the key {}", quote(entry.key)));
    }
  }

  void read_partition(const Setting& partition) {
    expect(partition, {"name", "queues", "placementrules", "limits", "preemption", "nodesortpolicy",
                       "usergroupresolver", "statedumpfilepath"});
    const auto top = partition.required("queues").items();
    if (top.size() == 1 && lower(top[0]["name"].spelling()) == "root") {
      read_queue(top[0], tree_->root());
    } else {
      add_children(partition["queues"], tree_->root());
    }
    if (tree_->root().limits.empty()) add_limits(partition["limits"], tree_->root());
    for (const Setting& rule : partition["placementrules"].items()) tree_->rules.push_back(read_rule(rule));
    if (tree_->rules.empty()) tree_->rules.push_back({.text = "provided"});

    const Setting& resolver = partition["usergroupresolver"]["type"];
    if (!resolver.spelling().empty()) {
      tree_->groups_come_from_elsewhere = true;
      note(resolver.at, fmt::format("groups are looked up through {}: what depends on the user is not judged",
                                    quote(resolver.scalar)));
    }
  }

  void add_children(const Setting& children, Queue& parent) {
    for (const Setting& child : children.items()) {
      const Setting& name = child.required("name");
      if (const auto fault = yunikorn_name_error(name.spelling()); !fault.empty()) {
        name.fail(fmt::format("the queue name {} {}", quote(name.scalar), fault));
      }
      Queue* queue = tree_->add(parent, lower(name.scalar));
      if (queue == nullptr) {
        name.fail(fmt::format("{} has two queues named {}", parent.path, quote(name.scalar)));
      }
      read_queue(child, *queue);
    }
  }

  void read_queue(const Setting& setting, Queue& queue) {
    expect(setting, {"name", "parent", "submitacl", "adminacl", "queues", "resources", "limits", "properties",
                     "maxapplications", "childtemplate"});
    if (setting["parent"].flag()) queue.is_leaf = false;
    queue.quotas = yunikorn_quotas(setting["resources"]);
    queue.most = yunikorn_resources(setting["resources"]["max"]);
    queue.sort_policy = lower(setting["properties"]["application.sort.policy"].spelling());
    add_limits(setting["limits"], queue);
    for (const Setting* acl : {&setting["submitacl"], &setting["adminacl"]}) {
      if (acl->spelling().empty()) continue;
      auto list = std::make_shared<AccessList>(queue.submit ? *queue.submit : AccessList());
      for (const std::string& entry : read_yunikorn_acl(*acl, *list)) {
        note(acl->at, fmt::format("YuniKorn ignores {} in an ACL, and so does usher", quote(entry)));
      }
      queue.submit = std::move(list);
      queue.guard = &queue;
    }
    add_children(setting["queues"], queue);
  }

  YuniKornRule read_rule(const Setting& setting) {
    static constexpr std::array<std::string_view, 4> kNames{"provided", "user", "fixed", "tag"};
    expect(setting, {"name", "value", "create", "filter", "parent"});
    const std::string name = lower(setting.required("name").spelling());
    YuniKornRule rule{.value = lower(setting["value"].spelling()), .create = setting["create"].flag()};
    if (const auto* known = std::ranges::find(kNames, name); known != kNames.end()) {
      rule.kind = static_cast<YuniKornRule::Kind>(known - kNames.begin());
    } else {
      give_up(setting.at, fmt::format("usher does not know the placement rule {}", quote(name)));
    }
    check_value(setting, rule);
    rule.text = printable(rule.value.empty() ? name : name + ' ' + rule.value);
    if (rule.create) rule.text += ", create";
    read_filter(setting["filter"], rule);
    if (setting["parent"].given()) {
      rule.parent = std::make_shared<YuniKornRule>(read_rule(setting["parent"]));
      rule.text += fmt::format(", under ({})", rule.parent->text);
    }
    return rule;
  }

  void check_value(const Setting& setting, const YuniKornRule& rule) {
    if (rule.kind != YuniKornRule::Kind::kFixed && rule.kind != YuniKornRule::Kind::kTag) return;
    const Setting& value = setting.required("value");
    if (rule.kind == YuniKornRule::Kind::kTag) {
      if (rule.value == YuniKornRule::kNamespaceTag || rule.value == YuniKornRule::kParentQueueTag) return;
      note(value.at,
           fmt::format("usher cannot tell the tag {}: what reaches this rule is not judged", quote(value.scalar)));
      return;
    }
    for (const std::string_view segment : split(rule.value, '.')) {
      const std::string_view fault = yunikorn_name_error(segment);
      if (!fault.empty()) value.fail(fmt::format("the queue {} {}", quote(value.scalar), fault));
    }
    if (rule.value.starts_with("root") && setting["parent"].given()) {
      value.fail("a fixed rule whose queue starts with \"root\" cannot have a parent rule");
    }
  }

  void read_filter(const Setting& filter, YuniKornRule& rule) {
    expect(filter, {"type", "users", "groups"});
    // YuniKorn takes "Deny" as valid, and then as allow.
    rule.filter_denies = filter["type"].spelling() == "deny";
    for (const auto& [key, matcher] : {std::pair{"users", &rule.users}, {"groups", &rule.groups}}) {
      const Setting& list = filter[key];
      *matcher = read_yunikorn_filter(list, matcher == &rule.users);
      if (!*matcher) continue;
      std::vector<std::string_view> names;
      for (const Setting& item : list.items()) names.emplace_back(item.scalar);
      rule.text += fmt::format(", {} {} {}", rule.filter_denies ? "not for" : "for", key, list_of(names));
      if ((*matcher)("") == Answer::kUnknown) {
        note(list.at, fmt::format("usher cannot run the regular expression {}: what reaches this rule is not judged",
                                  quote(names.front())));
      }
    }
  }

  std::shared_ptr<QueueTree> tree_ = std::make_shared<QueueTree>();
};

}  // namespace

std::shared_ptr<const QueueTree> read_yunikorn(std::string_view text, std::string_view file) {
  return YuniKornReader().read(read_settings(text.empty() ? kBuiltInYuniKorn : text, file));
}

}  // namespace usher::policy
