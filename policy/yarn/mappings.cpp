#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/text.h"
#include "policy/yarn/configuration.h"

namespace usher::policy::yarn {
namespace {

struct YarnMapping {
  std::string text;
  Mapping rule;  // with YARN's target; an empty one for what a policy cannot do
};

YarnMapping legacy_mapping(std::string_view text) {
  YarnMapping mapping{quote(text), {.fallback = Mapping::Fallback::kDefault}};
  const auto parts = split(text, ':');
  if (parts.size() != 3 || (trim(parts[0]) != "u" && trim(parts[0]) != "g")) return mapping;
  const std::string_view who = trim(parts[1]);
  if (who.empty() || (who.starts_with('%') && who != "%user")) return mapping;
  if (who != "%user") (trim(parts[0]) == "u" ? mapping.rule.user : mapping.rule.group) = who;
  mapping.rule.target = trim(parts[2]);
  return mapping;
}

std::string json_target(const Value& rule) {
  static constexpr auto kUnderParent =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"user", "%user"},
                                                                    {"primaryGroup", "%primary_group"},
                                                                    {"secondaryGroup", "%secondary_group"},
                                                                    {"primaryGroupUser", "%primary_group.%user"},
                                                                    {"secondaryGroupUser", "%secondary_group.%user"}});
  const std::string_view policy = rule["policy"].string();
  if (policy == "custom") return std::string(rule["customPlacement"].string());
  if (policy == "setDefaultQueue") return std::string(rule["value"].string());
  if (policy == "defaultQueue") return "%default";
  if (policy == "specified") return "%specified";
  const std::string_view parent = rule["parentQueue"].string();
  for (const auto& [name, variables] : kUnderParent) {
    if (policy == name) return fmt::format("{}{}{}", parent, parent.empty() ? "" : ".", variables);
  }
  return {};
}

YarnMapping json_mapping(const Value& rule) {
  const std::string_view type = rule["type"].string();
  const std::string_view who = rule["matches"].string();
  const std::string_view policy = rule["policy"].string();
  YarnMapping mapping{printable(fmt::format("{} ({} {}, policy {})", rule.index() + 1, type, who, policy))};
  if (who != "*" && type != "user" && type != "group") return mapping;
  if (who != "*") (type == "user" ? mapping.rule.user : mapping.rule.group) = who;
  mapping.rule.target = json_target(rule);
  if (policy == "reject" || policy == "setDefaultQueue") {
    mapping.rule.action = policy == "reject" ? Mapping::Action::kReject : Mapping::Action::kSetDefault;
    return mapping;
  }
  const std::string_view fallback = rule["fallbackResult"].string();
  if (fallback != "reject")
    mapping.rule.fallback = fallback == "placeDefault" ? Mapping::Fallback::kDefault : Mapping::Fallback::kSkip;
  mapping.rule.creates = !rule["create"].is_set() || rule["create"].is_true();
  return mapping;
}

class MappingWriter {
 public:
  explicit MappingWriter(Import& import) : import_(import), tree_(import.tree) {}

  void add(YarnMapping mapping) {
    Mapping& rule = mapping.rule;
    if (rule.action == Mapping::Action::kReject || rule.target == "%default" || rule.target == "%specified")
      return tree_.mappings.add(rule);
    if (!is_representable(rule.target)) return give_up(mapping);
    if (!make_full(rule.target)) return add_fallback(mapping);
    const std::size_t variable = rule.target.find('%');
    const Queue* parent =
        variable == 0 ? &tree_.root() : tree_.at(std::string_view(rule.target).substr(0, variable - 1));
    if (variable == std::string::npos ? !look_up(tree_, rule.target).takes_work()
                                      : parent == nullptr || parent->is_leaf) {
      return add_fallback(mapping);
    }
    // A rule that cannot fail needs no fallback, and is written in the short form.
    const bool cannot_fail = variable == std::string::npos
                                 ? parent != nullptr || rule.creates
                                 : rule.creates && parent->auto_create && rule.target.substr(variable) == "%user";
    if (cannot_fail) rule.fallback = Mapping::Fallback::kReject;
    if (variable == 0 && rule.target.find('.') != std::string::npos) {
      import_.differences.push_back(
          fmt::format("mapping {}: YARN finds the first queue of its path at any depth, and a policy only under root",
                      mapping.text));
    }
    tree_.mappings.add(rule);
  }

  void finish() {
    const auto& rules = tree_.mappings.all();
    if (!rules.empty() && !tree_.override_specified) {
      import_.differences.emplace_back(
          "in YARN the queue name \"default\" counts as no name, and the mappings apply; here it names root.default");
    }
    const auto takes_all = [](const Mapping& rule) {
      return rule.user.empty() && rule.group.empty() && rule.fallback != Mapping::Fallback::kSkip &&
             rule.action != Mapping::Action::kSetDefault;
    };
    const Queue* fallback = tree_.at(kDefaultQueue);
    if (fallback == nullptr || !fallback->is_leaf || std::ranges::any_of(rules, takes_all)) return;
    tree_.mappings.add({.target = std::string(kDefaultQueue),
                        .specified = tree_.override_specified ? std::optional(false) : std::nullopt});
  }

 private:
  static bool is_representable(std::string_view target) {
    return std::ranges::all_of(split(target, '.'), [](std::string_view segment) {
      return segment == "%user" || segment == "%primary_group" || segment == "%secondary_group" ||
             queue_path_error(segment).empty();
    });
  }

  // YARN finds a target's first segment at any depth.
  bool make_full(std::string& target) const {
    const std::string first = target.substr(0, target.find('.'));
    if (first == "root" || first.starts_with('%')) return true;
    const auto queues = tree_.named(first);
    if (queues.size() == 1) target.replace(0, first.size(), queues.front()->path);
    return queues.size() == 1;
  }

  // For a rule whose queue can never take work.
  void add_fallback(const YarnMapping& mapping) {
    const Queue* known = tree_.at(mapping.rule.target.substr(0, mapping.rule.target.find(".%")));
    const bool may_be_created =
        known == nullptr && mapping.rule.target.starts_with("root.") && tree_.deepest(mapping.rule.target).auto_create;
    if (mapping.rule.action == Mapping::Action::kSetDefault || may_be_created) return give_up(mapping);
    import_.differences.push_back(fmt::format(
        "mapping {}: its queue is missing, ambiguous or no leaf, so only its fallback is kept", mapping.text));
    Mapping rule{.user = mapping.rule.user, .group = mapping.rule.group};
    if (mapping.rule.fallback == Mapping::Fallback::kSkip) return;
    if (mapping.rule.fallback == Mapping::Fallback::kDefault) rule.target = "%default";
    if (mapping.rule.fallback == Mapping::Fallback::kReject) rule.action = Mapping::Action::kReject;
    tree_.mappings.add(rule);
  }

  void give_up(const YarnMapping& mapping) {
    const Mapping rule{.user = mapping.rule.user, .group = mapping.rule.group};
    import_.differences.push_back(fmt::format(
        "mapping {}: a policy cannot say this, so the work that it could match is neither placed nor checked ({})",
        mapping.text, rule.text()));
    tree_.mappings.add(rule);
  }

  Import& import_;
  QueueTree& tree_;
};

void add_json_mappings(Import& import, MappingWriter& writer) {
  const std::string_view json = import.properties.text(fmt::format("{}mapping-rule-json", kPrefix));
  if (json.empty()) return writer.add({.text = "rules of mapping-rule-json-file, which is not read"});
  try {
    const Document document = parse_json(json);
    for (const Value& rule : document.root()["rules"].items()) writer.add(json_mapping(rule));
  } catch (const JsonError& error) {
    throw std::runtime_error(fmt::format("{}: {}mapping-rule-json is no JSON: {}", import.file, kPrefix, error.what()));
  }
}

}  // namespace

void read_mappings(Import& import) {
  const auto key = [](std::string_view name) { return fmt::format("{}{}", kPrefix, name); };
  import.tree.override_specified = import.properties.is_true(key("queue-mappings-override.enable"));
  MappingWriter writer(import);
  if (lower(import.properties.text(key("mapping-rule-format"))) == "json") {
    add_json_mappings(import, writer);
  } else {
    for (const auto text : entries_of(import.properties.text(key("queue-mappings")))) writer.add(legacy_mapping(text));
    const std::string_view by_name = import.properties.text("yarn.scheduler.queue-placement-rules.app-name");
    if (!by_name.empty()) writer.add({.text = quote(by_name) + " by application name"});
  }
  writer.finish();
}

}  // namespace usher::policy::yarn
