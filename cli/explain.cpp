#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <memory>
#include <stdexcept>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/rule_text.h"
#include "diagnostic/rule_ids.h"
#include "validators/rule_set.h"

namespace usher::cli {
namespace {

const validators::Rule& rule_named(const validators::RuleSet& rules, std::string_view name) {
  if (const validators::Rule* rule = rules.find(name)) return *rule;
  const std::vector<std::string_view> ids = rules.ids();
  std::vector<std::string_view> likely = nearest_names(name, ids);
  for (const std::string_view id : ids) {
    if (validators::names_rule(name, id) || id.substr(id.find('/') + 1) == name) likely.push_back(id);
  }
  throw std::runtime_error(fmt::format("there is no rule {}; {}", quote(name),
                                       likely.empty() ? "`usher rules` lists them" : "try " + list_of(likely, 16)));
}

void explain_rule(const validators::Rule& rule) {
  constexpr std::size_t kWidth = 100;
  fmt::print("{}: {}\n\n{}\n\n{}\n\nExample (- is the fault, + what to write):\n{}", rule.id, rule.summary,
             wrap_paragraph(rule.explanation, kWidth), rule_facts(rule), rule.example.diff);
}

}  // namespace

void add_explain(CLI::App& app, Exit& /*exit*/) {
  auto name = std::make_shared<std::string>();
  CLI::App* command = app.add_subcommand("explain", "Say why a rule exists, with a bad and a good example");
  command->add_option("rule", *name, "A rule's id, as a finding shows it")->required();
  auto inputs = std::make_shared<Inputs>();
  add_policy_flag(*command, *inputs);
  command->footer(fmt::format("Example:\n  usher explain {}", rule_id::kUnknownQueue));
  command->callback([name, inputs] {
    const Policy policy = inspect::load_policy(*inputs);
    const validators::RuleSet rules(policy);
    explain_rule(rule_named(rules, *name));
  });
}

}  // namespace usher::cli
