#include <fmt/core.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "model/json.h"
#include "model/text.h"
#include "policy/yarn/configuration.h"

namespace usher::policy::yarn {
namespace {

using model::Queue;

constexpr std::string_view kDefaultQueue = "root.default";
constexpr std::size_t kMostYarnSteps = 1'000'000;

struct YarnMapping {
  enum class Fallback { kDefault, kSkip, kReject };

  std::string text;
  model::Mapping rule;  // with YARN's target; an empty one for what a policy cannot do
  bool create = true;
  Fallback fallback = Fallback::kDefault;
};

YarnMapping legacy_mapping(std::string_view text) {
  YarnMapping mapping{.text = model::quote(text)};
  const auto parts = model::split(text, ':');
  if (parts.size() != 3 || (model::trim(parts[0]) != "u" && model::trim(parts[0]) != "g")) return mapping;
  const std::string_view who = model::trim(parts[1]);
  if (who.empty() || (who.starts_with('%') && who != "%user")) return mapping;
  if (who != "%user") (model::trim(parts[0]) == "u" ? mapping.rule.user : mapping.rule.group) = who;
  mapping.rule.target = model::trim(parts[2]);
  return mapping;
}

std::string json_target(const model::Value& rule) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kUnderParent{
      {{"user", "%user"}, {"primaryGroup", "%primary_group"}, {"primaryGroupUser", "%primary_group.%user"}}};
  const std::string_view policy = rule["policy"].string();
  if (policy == "custom") return std::string(rule["customPlacement"].string());
  if (policy == "defaultQueue") return "%default";
  if (policy == "specified") return "%specified";
  const std::string_view parent = rule["parentQueue"].string();
  for (const auto& [name, variables] : kUnderParent) {
    if (policy == name) return fmt::format("{}{}{}", parent, parent.empty() ? "" : ".", variables);
  }
  return {};
}

YarnMapping::Fallback fallback_named(std::string_view name) {
  if (name == "placeDefault") return YarnMapping::Fallback::kDefault;
  return name == "reject" ? YarnMapping::Fallback::kReject : YarnMapping::Fallback::kSkip;
}

YarnMapping json_mapping(const model::Value& rule) {
  const std::string_view type = rule["type"].string();
  const std::string_view who = rule["matches"].string();
  YarnMapping mapping{.text = model::printable(
                          fmt::format("{} ({} {}, policy {})", rule.index() + 1, type, who, rule["policy"].string())),
                      .create = !rule["create"].is_set() || rule["create"].is_true(),
                      .fallback = fallback_named(rule["fallbackResult"].string())};
  if (who != "*" && type != "user" && type != "group") return mapping;
  if (who != "*") (type == "user" ? mapping.rule.user : mapping.rule.group) = who;
  mapping.rule.target = json_target(rule);
  return mapping;
}

class MappingWriter {
 public:
  explicit MappingWriter(Import& import) : import_(import), tree_(import.tree) {
    const Queue* fallback = tree_.at(kDefaultQueue);
    has_default_ = fallback != nullptr && fallback->is_leaf;
  }

  void add(YarnMapping mapping) {
    std::string& target = mapping.rule.target;
    if (target == "%default") target = kDefaultQueue;
    // Without the override, the rules see only work that names no queue.
    if (target == "%specified" && !tree_.override_specified) return fall_back(mapping);
    if (!make_full(target)) return give_up(mapping);
    const std::size_t variable = target.find('%');
    if (variable == std::string::npos) {
      if (!model::look_up(tree_, target).takes_work()) return give_up(mapping);
      return tree_.mappings.add(mapping.rule);
    }
    const std::string_view leaf = std::string_view(target).substr(variable);
    const Queue* parent = variable == 0 ? &tree_.root() : tree_.at(std::string_view(target).substr(0, variable - 1));
    if (parent == nullptr || parent->is_leaf || (leaf != "%user" && leaf != "%primary_group")) return give_up(mapping);
    const bool refuses = mapping.fallback == YarnMapping::Fallback::kReject ||
                         (mapping.fallback == YarnMapping::Fallback::kDefault && !has_default_);
    if ((parent->auto_create && mapping.create) || (refuses && !parent->unchecked)) {
      return tree_.mappings.add(mapping.rule);
    }
    if (leaf != "%user" || parent->unchecked || parent->auto_create) return give_up(mapping);

    add_each_user(mapping, *parent, variable == 0);
    fall_back(mapping);
    import_.differences.push_back(fmt::format(
        "mapping {}: a policy has no fallback for a user without a leaf, so it is written as one rule for each leaf "
        "there is today{}; add a rule when you add a leaf",
        mapping.text, mapping.fallback == YarnMapping::Fallback::kSkip ? "" : ", then one for root.default"));
  }

  void finish() {
    const auto& rules = tree_.mappings.all();
    if (!rules.empty() && !tree_.override_specified) {
      import_.differences.emplace_back(
          "in YARN the queue name \"default\" counts as no name, and the mappings apply; here it names root.default");
    }
    const auto takes_all = [](const model::Mapping& rule) { return rule.user.empty() && rule.group.empty(); };
    if (!has_default_ || std::ranges::any_of(rules, takes_all)) return;
    if (tree_.override_specified) {
      import_.differences.emplace_back(
          "in YARN work that names no queue and matches no mapping goes to root.default; here it gets no queue, "
          "since a rule for it would override every name");
    } else {
      tree_.mappings.add({.target = std::string(kDefaultQueue)});
    }
  }

 private:
  // YARN finds a target's first segment at any depth.
  bool make_full(std::string& target) const {
    for (const std::string_view segment : model::split(target, '.')) {
      const bool variable = segment == "%user" || segment == "%primary_group";
      if (!variable && !model::queue_path_error(segment).empty()) return false;
    }
    const std::string first = target.substr(0, target.find('.'));
    if (first == "root" || first.starts_with('%')) return true;
    const auto queues = tree_.named(first);
    if (queues.size() == 1) target.replace(0, first.size(), queues.front()->path);
    return queues.size() == 1;
  }

  void add_each_user(const YarnMapping& mapping, const Queue& parent, bool at_any_depth) {
    for (const Queue* queue : parent.children) {
      if (++steps_ > kMostYarnSteps) throw std::runtime_error(fmt::format("{}: too many mappings", import_.file));
      if (at_any_depth) add_each_user(mapping, *queue, true);
      if (!queue->is_leaf || (at_any_depth && tree_.named(queue->name).size() > 1)) continue;
      const std::string user = boost::replace_all_copy(queue->name, "_dot_", ".");
      if (mapping.rule.user.empty() || mapping.rule.user == user) {
        tree_.mappings.add({.user = user, .group = mapping.rule.group, .target = queue->path});
      }
    }
  }

  void fall_back(YarnMapping mapping) {
    if (mapping.fallback == YarnMapping::Fallback::kSkip) return;
    if (mapping.fallback == YarnMapping::Fallback::kReject || !has_default_) return give_up(mapping);
    mapping.rule.target = kDefaultQueue;
    tree_.mappings.add(mapping.rule);
  }

  void give_up(const YarnMapping& mapping) {
    const model::Mapping rule{.user = mapping.rule.user, .group = mapping.rule.group};
    import_.differences.push_back(
        fmt::format("mapping {}: a policy cannot say this, so the work that it could match is neither placed nor "
                    "checked ({})",
                    mapping.text, rule.text()));
    tree_.mappings.add(rule);
  }

  Import& import_;
  model::QueueTree& tree_;
  bool has_default_ = false;
  std::size_t steps_ = 0;
};

void add_json_mappings(Import& import, MappingWriter& writer) {
  const std::string_view json = import.properties.text(fmt::format("{}mapping-rule-json", kPrefix));
  if (json.empty()) return writer.add({.text = "rules of mapping-rule-json-file, which is not read"});
  try {
    const model::Document document = model::parse_json(json);
    bool default_moved = false;
    for (const model::Value& rule : document.root()["rules"].items()) {
      YarnMapping mapping = json_mapping(rule);
      const bool uses_default =
          mapping.fallback == YarnMapping::Fallback::kDefault || mapping.rule.target == "%default";
      if (default_moved && uses_default) mapping.rule.target.clear();
      default_moved = default_moved || rule["policy"].string() == "setDefaultQueue";
      writer.add(std::move(mapping));
    }
  } catch (const model::JsonError& error) {
    throw std::runtime_error(fmt::format("{}: {}mapping-rule-json is no JSON: {}", import.file, kPrefix, error.what()));
  }
}

}  // namespace

void read_mappings(Import& import) {
  const auto key = [](std::string_view name) { return fmt::format("{}{}", kPrefix, name); };
  import.tree.override_specified = import.properties.is_true(key("queue-mappings-override.enable"));
  MappingWriter writer(import);
  if (model::lower(import.properties.text(key("mapping-rule-format"))) == "json") {
    add_json_mappings(import, writer);
  } else {
    for (const auto text : entries_of(import.properties.text(key("queue-mappings")))) writer.add(legacy_mapping(text));
    const std::string_view by_name = import.properties.text("yarn.scheduler.queue-placement-rules.app-name");
    if (!by_name.empty()) writer.add({.text = model::quote(by_name) + " by application name"});
  }
  writer.finish();
}

}  // namespace usher::policy::yarn
