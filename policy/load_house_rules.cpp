#include "policy/load_house_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/names.h"
#include "cel/node.h"
#include "policy/house_shapes.h"

namespace usher::policy {
namespace {

constexpr std::size_t kMostHouseRules = 1000;

// YAML folds lines and unescapes quotes, so this follows the scalar's visible characters through the file's text.
Position position_within(const Setting& scalar, std::size_t offset, std::string_view text) {
  std::size_t at = 0;
  for (std::size_t line = 1; line < scalar.at.line && at < text.size(); ++line)
    at = std::min(text.find('\n', at), text.size()) + 1;
  at = std::min(at + scalar.at.column - 1, text.size());
  if (text.substr(at).starts_with('*')) return scalar.at;
  if (!scalar.plain && at < text.size()) at = text[at] == '|' || text[at] == '>' ? text.find('\n', at) : at + 1;
  std::size_t found = std::string_view::npos;
  for (const char c : std::string_view(scalar.scalar).substr(0, offset + 1)) {
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r') continue;
    found = text.find(c, at);
    if (found == std::string_view::npos) break;
    at = found + 1;
  }
  return found == std::string_view::npos ? scalar.at : position_in(text, found, scalar.at.file);
}

class HouseRuleReader {
 public:
  HouseRuleReader(const Setting& item, std::string_view text) : item_(item), text_(text) {}

  HouseRule read() && {
    item_.allow_only(
        {"id", "match", "expression", "message", "messageExpression", "severity", "field", "remedy", "examples"});
    const Setting& id = item_.required("id");
    if (const std::string_view cause = dns_label_error(id.text()); !cause.empty())
      id.fail(fmt::format("the id {} {}", quote(id.scalar), cause));
    rule_.id = "house/" + id.scalar;
    rule_.severity = item_["severity"].choice({"error", "warning"}) == 0 ? Severity::kError : Severity::kWarning;
    rule_.expression = compile(item_.required("expression"), cel::Kind::kBool);
    rule_.message = trim(item_.required("message").text());
    if (rule_.message.empty()) item_["message"].fail("the message is empty");
    if (item_["messageExpression"].given())
      rule_.message_expression = compile(item_["messageExpression"], cel::Kind::kString);
    read_match(item_["match"]);
    read_field(item_["field"]);
    read_remedy(item_["remedy"]);
    read_examples(item_["examples"]);
    rule_.explanation = fmt::format("The policy requires: {}", trim(rule_.expression.source()));
    if (rule_.condition) rule_.explanation += fmt::format(" (where {})", trim(rule_.condition->source()));
    std::ranges::replace(rule_.explanation, '\n', ' ');
    return std::move(rule_);
  }

 private:
  cel::Program compile(const Setting& setting, cel::Kind result) {
    try {
      cel::Program program = cel::Program::compile(setting.spelling(), kHouseVariables);
      cel::check(program, house_shapes(), result);
      note_reads(program);
      return program;
    } catch (const cel::Mistake& mistake) {
      position_within(setting, mistake.offset, text_).fail(fmt::format("{}: {}", rule_.id, mistake.what()));
    }
  }

  void note_reads(const cel::Program& program) {
    using enum HouseRule::Variable;
    for (const HouseRule::Variable variable : {kContainer, kPodSet, kWorkload, kObject, kNamespaceObject}) {
      for (const cel::Path& path : cel::paths_read(program, variable)) {
        if (variable >= kPodSet) rule_.runs_for_each = std::max(rule_.runs_for_each, variable);
        if (!rule_.first_field_read) rule_.first_field_read = place_of(variable, path);
        rule_.reads_namespace |= variable == kNamespaceObject;
        rule_.reads_size |= variable != kContainer && (contains(path, "requests") || contains(path, "count"));
      }
    }
  }

  void read_match(const Setting& match) {
    const bool is_short = match.shape == Setting::Shape::kScalar;
    if (const Setting& condition = is_short ? match : match["expression"]; condition.given())
      rule_.condition = compile(condition, cel::Kind::kBool);
    if (is_short) return;
    match.allow_only({"kinds", "namespaces", "namespaceSelector", "expression"});
    rule_.kinds = texts_of(match["kinds"]);
    rule_.namespaces = read_namespace_scope(match);
    rule_.reads_namespace |= !rule_.namespaces.selector.empty();
  }

  void read_field(const Setting& field) {
    if (!field.given()) return;
    const cel::Program program = compile(field, cel::Kind::kAny);
    const cel::Node* start = &program.root();
    cel::Path path;
    for (; start->op == cel::Op::kSelect; start = start->operands.data()) path.insert(path.begin(), start->name);
    if (start->op == cel::Op::kVariable) rule_.field = place_of(static_cast<HouseRule::Variable>(start->slot), path);
    if (!rule_.field) {
      field.fail(
          "\"field\" takes a field that users write, such as workload.labels['team'], podSet.count, "
          "podSet.spec.hostNetwork, container.image or object.spec.suspend");
    }
  }

  void read_remedy(const Setting& setting) {
    if (!setting.given()) return;
    HouseRule::Remedy& remedy = rule_.remedy.emplace(HouseRule::Remedy());
    const bool is_short = setting.shape == Setting::Shape::kScalar;
    remedy.text = trim((is_short ? setting : setting["text"]).text());
    if (is_short) return;
    setting.allow_only({"text", "set", "setExpression", "remove"});
    if (setting["set"].given()) remedy.json = to_json(to_data(setting["set"]).root());
    if (setting["setExpression"].given()) remedy.value = compile(setting["setExpression"], cel::Kind::kAny);
    remedy.removes = setting["remove"].flag();
    const int changes = static_cast<int>(!remedy.json.empty()) + static_cast<int>(remedy.value.has_value()) +
                        static_cast<int>(remedy.removes);
    if (changes > 1) setting.fail("a remedy takes only one of: set, setExpression, remove");
    if (changes == 1 && !rule_.field)
      setting.fail("this remedy changes the rule's field, and the rule has no \"field\"");
    if (changes == 0 && remedy.text.empty()) setting.fail("a remedy needs one of: text, set, setExpression, remove");
  }

  void read_examples(const Setting& examples) {
    examples.allow_only({"passing", "failing"});
    std::array<const Value*, 2> first{&Value::absent(), &Value::absent()};
    for (const Setting& entry : examples.entries()) {
      for (const Setting& one : entry.shape == Setting::Shape::kList ? entry.items() : std::span(&entry, 1)) {
        const HouseRule::Example& example = rule_.examples.emplace_back(read_example(one, entry.key == "passing"));
        if (const Value*& shown = first.at(example.passes ? 1 : 0); !shown->exists()) shown = &example.object->root();
      }
    }
    rule_.example_diff = example_diff(*first[0], *first[1]);
  }

  static HouseRule::Example read_example(const Setting& setting, bool passes) {
    const bool is_long = setting["object"].given();
    HouseRule::Example example{
        .passes = passes,
        .object = std::make_shared<Document>(to_data(is_long ? setting["object"] : setting)),
        .position = fmt::format("{}:{}:{}", setting.at.file, setting.at.line, setting.at.column)};
    if (!is_long) return example;
    setting.allow_only({"object", "user", "namespaceObject"});
    if (const Setting& user = setting["user"]; user.given()) {
      user.allow_only({"name", "groups"});
      example.user = User{user["name"].text(), texts_of(user["groups"])};
    }
    const Document home = to_data(setting["namespaceObject"]);
    example.namespace_labels = read_labels(home.root().at("metadata.labels"));
    example.namespace_annotations = read_labels(home.root().at("metadata.annotations"));
    return example;
  }

  const Setting& item_;
  std::string_view text_;
  HouseRule rule_;
};

}  // namespace

NamespaceScope read_namespace_scope(const Setting& map) {
  const Setting& selector = map["namespaceSelector"];
  selector.allow_only({"matchLabels", "matchExpressions"});
  for (const Setting& label : selector["matchLabels"].entries()) label.text();
  for (const Setting& expression : selector["matchExpressions"].items()) {
    expression.allow_only({"key", "operator", "values"});
    expression.required("key").text();
    const bool takes_values = expression.required("operator").choice({"In", "NotIn", "Exists", "DoesNotExist"}) < 2;
    if (texts_of(expression["values"]).empty() == takes_values) {
      expression.fail(
          fmt::format("the operator {} takes {}values", expression["operator"].scalar, takes_values ? "" : "no "));
    }
  }
  if (map["namespaces"].given() && map["namespaces"].items().empty())
    map["namespaces"].fail("\"namespaces\" is empty; for all of them, write [\"*\"]");
  return {texts_of(map["namespaces"]), read_label_selector(to_data(selector).root())};
}

std::vector<HouseRule> read_house_rules(const Setting& list, std::string_view text,
                                        std::span<const std::string_view> built_in_ids) {
  if (list.items().size() > kMostHouseRules) list.fail("a policy may have 1,000 house rules at most");
  std::vector<HouseRule> rules;
  for (const Setting& item : list.items()) {
    HouseRule rule = HouseRuleReader(item, text).read();
    if (contains(built_in_ids, rule.id) || std::ranges::count(rules, rule.id, &HouseRule::id) > 0) {
      item["id"].fail(fmt::format("there is a rule {} already", quote(rule.id)));
    }
    rules.push_back(std::move(rule));
  }
  return rules;
}

}  // namespace usher::policy
