#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/rule_text.h"
#include "cluster/collections.h"
#include "inspect/describe_kinds.h"
#include "inspect/json.h"
#include "validators/rule_set.h"
#include "workload/kinds.h"

namespace usher::cli {
namespace {

using validators::Rule;
using validators::RuleSet;

void print_rule_lines(const RuleSet& in_force) {
  for (const Rule* rule : in_force.all()) {
    fmt::print("{:<28} {:<8} {}\n", rule->id, name_of(rule->severity), rule->summary);
  }
}

void print_rules_json(const RuleSet& in_force) {
  inspect::Json rules = inspect::Json::array();
  for (const Rule* rule : in_force.all()) {
    rules.push_back({{"id", rule->id},
                     {"severity", name_of(rule->severity)},
                     {"summary", rule->summary},
                     {"explanation", rule->explanation}});
  }
  fmt::print("{}", inspect::dumped({{"rules", rules}}));
}

void print_rule_section(const Rule& rule) {
  constexpr std::size_t kWidth = 120;
  const std::string text = fmt::format("{} {}", rule.summary, rule.explanation);
  fmt::print("\n## {}\n\n{}\n\n{}\n\n```diff{}```\n", rule.id, wrap_paragraph(text, kWidth), rule_facts(rule),
             rule.example.diff);
  if (!rule.example.policy.empty()) fmt::print("\nWith this policy:\n\n```yaml{}```\n", rule.example.policy);
  if (!rule.example.cluster.empty()) fmt::print("\nWith this as `--cluster`:\n\n```yaml{}```\n", rule.example.cluster);
}

void print_rules_page(const RuleSet& in_force) {
  fmt::print(
      "# Rules\n\n"
      "<!-- Generated: usher rules --format markdown > docs/rules.md -->\n\n"
      "An error is wrong in any cluster, or ruled out by this one's configuration. A warning depends on passing state, "
      "or is\n"
      "only probably wrong. A rule that lacks the data it needs is silent. The [policy](policy.md) can change any "
      "severity.\n\n"
      "In each example, `-` marks the fault and `+` what to write. Fields that do not matter are left out. The tests "
      "judge\n"
      "both versions in the namespace `ml`, against `examples/policy.yaml` and `examples/cluster.yaml`.\n\n"
      "| rule | default | needs | fires when |\n|---|---|---|---|\n");
  for (const Rule* rule : in_force.all()) {
    std::string anchor(rule->id);
    std::erase(anchor, '/');
    fmt::print("| [{}](#{}) | {} | {} | {} |\n", rule->id, anchor, name_of(rule->severity), needs_text(rule->needs),
               rule->summary);
  }
  for (const Rule* rule : in_force.all()) print_rule_section(*rule);
}

void print_kinds() {
  for (const Kind& kind : built_in_kinds()) {
    fmt::print("{} {} {}\n", kind.group.empty() ? "core" : kind.group, kind.resource, kind.name);
  }
}

void print_collections() {
  for (const Collection* collection : cluster::collections()) {
    const bool is_one = collection->scope == Collection::Scope::kOneObject;
    const std::string_view scope = collection->scope == Collection::Scope::kCluster ? "cluster" : "namespace";
    fmt::print("{} {} {} {} {}\n", collection->group.empty() ? "core" : collection->group, collection->resource,
               collection->kind, is_one ? collection->name : (collection->names_only ? "names" : scope),
               collection->purpose);
  }
}

}  // namespace

void add_rules(CLI::App& app, Exit& /*exit*/) {
  auto format = std::make_shared<std::string>("text");
  CLI::App* command = app.add_subcommand("rules", "List the rules");
  CLI::Option* format_flag = command->add_option("--format", *format, "text, json, or markdown for the manual's page")
                                 ->check(CLI::IsMember({"text", "json", "markdown"}));
  CLI::Option* kinds = command->add_flag("--kinds")
                           ->description("List the kinds that they judge: group, resource and kind")
                           ->excludes(format_flag);
  auto files = std::make_shared<std::vector<std::string>>();
  command->add_option("FILE", *files, "With --kinds: print a policy's description of the other kinds in these files")
      ->needs(kinds);
  const CLI::Option* collections =
      command->add_flag("--collections")
          ->description("List the cluster objects that they read: group, resource, kind, scope and purpose")
          ->excludes(format_flag);
  auto inputs = std::make_shared<Inputs>();
  add_policy_flag(*command, *inputs);
  command->footer("Example:\n  usher rules");
  command->callback([format, inputs, files, kinds, collections] {
    if (collections->count() > 0) return print_collections();
    if (!files->empty()) return fmt::print("{}", inspect::describe_kinds(*files));
    if (kinds->count() > 0) return print_kinds();
    const Policy policy = inspect::load_policy(*inputs);
    const RuleSet in_force(policy);
    if (*format == "json") return print_rules_json(in_force);
    if (*format == "markdown") return print_rules_page(in_force);
    print_rule_lines(in_force);
  });
}

}  // namespace usher::cli
