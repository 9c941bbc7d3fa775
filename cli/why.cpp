#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>
#include <set>
#include <stdexcept>

#include <array>
#include <ctime>

#include "base/names.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "inspect/live/find_object.h"
#include "inspect/live/installed_policy.h"
#include "inspect/live/json.h"
#include "inspect/live/reading.h"
#include "inspect/live/stored.h"
#include "inspect/stuck/diagnosis.h"

namespace usher::cli {
namespace {

struct WhyOptions {
  Inputs inputs;
  std::string kind;
  std::string name;
  std::string format = "text";
};

struct Answer {
  inspect::live::Lineage lineage;
  inspect::stuck::Member top;
  Decision decision;
  inspect::stuck::Inventory inventory;
  inspect::stuck::Diagnosis diagnosis;
  std::vector<std::string> turn;  // who holds what it waits for
  std::vector<cluster::Gap> gaps;
  inspect::stuck::Seconds now = std::time(nullptr);
};

void print_indented(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) fmt::print("  {}\n", printable(line));
  }
}

void print_cause(const inspect::stuck::Cause& cause, const Answer& answer) {
  const bool is_main = &cause == &answer.diagnosis.main();
  if (!is_main) fmt::print("  also {}: {}\n", name_of(cause.state), printable(cause.summary));
  if (!cause.witness.empty()) {
    fmt::print("  {}{}{}, for {}{}\n", is_main ? "" : "  ", cause.witness,
               cause.objects > 1 ? fmt::format(" and {} more", cause.objects - 1) : "",
               inspect::stuck::age_text(answer.now - cause.since),
               cause.words.empty() ? "" : ": " + printable(cause.words));
  }
  if (is_main) std::ranges::for_each(answer.turn, print_indented);
  print_indented(cause.advice);
}

void print_answer(const Answer& answer) {
  const std::vector<inspect::live::Found>& objects = answer.lineage.objects;
  const inspect::stuck::Diagnosis& diagnosis = answer.diagnosis;
  fmt::print("{}: {}\n", objects.back().title(), diagnosis.headline());
  for (const inspect::stuck::Cause& cause : diagnosis.causes) print_cause(cause, answer);
  if (objects.size() > 1) fmt::print("  {} belongs to {}\n", objects.front().title(), objects.back().title());
  print_indented(answer.lineage.note);
  if (!answer.decision.queue.empty()) fmt::print("  queue: {}\n", printable(answer.decision.queue));
  if (!answer.decision.judged && !answer.top.is_being_deleted) fmt::print("  the policy exempts it from the rules\n");
  bool has_heading = false;
  for (const Finding& finding : answer.decision.findings) {
    if (!std::exchange(has_heading, true)) fmt::print("If it were submitted now, usher would say:\n");
    const bool is_told = std::ranges::count(diagnosis.causes, finding.hint, &inspect::stuck::Cause::advice) > 0;
    fmt::print("  {}: {} [{}]\n{}", name_of(finding.severity), finding.message, finding.rule,
               inspect::live::details_of(is_told ? Finding{.path = finding.path} : finding, "    "));
  }
  if (answer.decision.omitted_findings > 0) fmt::print("  and {} more\n", answer.decision.omitted_findings);
}

inspect::Json answer_as_json(const Answer& answer) {
  inspect::Json json = inspect::live::json_of(answer.decision, *answer.top.kind);
  json["finished"] = answer.top.is_finished;
  json.update(json_of(answer.diagnosis, answer.now));
  json["turn"] = answer.turn;
  json["workloads"] = inspect::Json::array();
  for (const inspect::stuck::Member* workload : answer.inventory.chain_of(answer.top)) {
    if (!workload->is_kueue_workload()) continue;
    inspect::Json conditions = inspect::Json::array();
    for (const inspect::stuck::Condition& condition : workload->conditions) {
      conditions.push_back({{"type", condition.type},
                            {"status", condition.status},
                            {"reason", condition.reason},
                            {"message", condition.message}});
    }
    json["workloads"].push_back({{"name", workload->name}, {"conditions", std::move(conditions)}});
  }
  json["unread"] = inspect::live::json_of(answer.gaps);
  return json;
}

// A role seldom names every kind of workload, and most kinds are nobody's children.
void drop_idle_gaps(std::vector<cluster::Gap>& gaps, const Policy& policy) {
  for (const Kind* kind : inspect::live::judged_kinds(policy)) {
    if (contains(std::array{"pods", "jobs", "replicasets", "podgroups"}, kind->resource)) continue;
    std::erase_if(gaps, [&](const cluster::Gap& gap) {
      return gap.resource == fmt::format("{}.{}", kind->resource, kind->group);
    });
  }
}

// KIND/NAME becomes two words.
void split_object_name(WhyOptions& options) {
  if (const std::size_t slash = options.kind.find('/'); slash != std::string::npos && options.name.empty()) {
    options.name = options.kind.substr(slash + 1);
    options.kind.resize(slash);
  }
  if (options.kind.empty() || options.name.empty()) throw std::runtime_error("write KIND/NAME, such as job/train");
  if (const std::string_view fault = dns_subdomain_error(options.name); !fault.empty()) {
    throw std::runtime_error(fmt::format("the name {} {}", quote(options.name), fault));
  }
}

Exit run_why(WhyOptions options) {
  split_object_name(options);
  cluster::Reader reader(options.inputs.cluster);
  const inspect::live::ChosenPolicy chosen = inspect::live::choose_policy(options.inputs.policy_file, reader);
  const std::string namespace_name =
      options.inputs.namespace_name.empty() ? reader.default_namespace() : options.inputs.namespace_name;
  Answer answer{.lineage =
                    inspect::live::find_object(reader, chosen.policy, options.kind, namespace_name, options.name)};
  const inspect::live::Found& found = answer.lineage.objects.back();
  answer.top = inspect::stuck::member_of(*found.kind, found.object.root());
  {
    const inspect::live::Progress progress(reader);
    const cluster::ViewPointer view =
        reader.read_store(answer.gaps, {.namespaces = {namespace_name}, .with_names = true, .may_be_empty = true})
            .view();
    answer.decision = inspect::live::decide_stored(found.object.root(), chosen.policy, *view);
    answer.inventory.read(reader, chosen.policy, namespace_name, answer.gaps);
    const inspect::stuck::Facts facts{answer.inventory, *view, answer.decision, answer.now};
    answer.diagnosis = inspect::stuck::diagnose(answer.top, facts);
    answer.turn = inspect::stuck::describe_turn(answer.diagnosis.main(), facts);
  }
  drop_idle_gaps(answer.gaps, chosen.policy);
  inspect::live::print_gaps(answer.gaps);
  if (options.format == "json") {
    inspect::Json json = answer_as_json(answer);
    json["policy"] = inspect::text_or_null(chosen.source);
    fmt::print("{}", inspect::dumped(json));
  } else {
    print_answer(answer);
  }
  return answer.diagnosis.needs_action() ? Exit::kFindings : Exit::kClean;
}

}  // namespace

void add_why(CLI::App& app, Exit& exit) {
  const auto options = std::make_shared<WhyOptions>();
  CLI::App* command = app.add_subcommand("why", "Say why a workload is not running, and what to do");
  command->footer("Exit status 1 if it will not run unless someone acts.\n\nExample:\n  usher why job/train -n ml");
  command->add_option("object", options->kind, "As for kubectl: job/train, jobs.batch/train, po/train-x7k2p")
      ->type_name("KIND/NAME")
      ->required();
  command->add_option("name", options->name, "The name, where it follows the kind after a space")->type_name("NAME");
  add_namespace_flag(*command, options->inputs);
  add_policy_flag(*command, options->inputs);
  add_format_flag(*command, options->format);
  add_connection_flags(*command, options->inputs);
  command->callback([options, &exit] { exit = run_why(*options); });
}

}  // namespace usher::cli
