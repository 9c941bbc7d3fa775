#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>
#include <set>
#include <stdexcept>

#include <array>
#include <ctime>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/live/find_object.h"
#include "cli/live/installed_policy.h"
#include "cli/live/json.h"
#include "cli/live/reading.h"
#include "cli/live/stored.h"
#include "cli/stuck/diagnosis.h"
#include "model/names.h"

namespace usher::cli {
namespace {

struct WhyOptions {
  Inputs inputs;
  std::string kind;
  std::string name;
  std::string format = "text";
};

struct Answer {
  live::Lineage lineage;
  stuck::Member top;
  model::Decision decision;
  stuck::Inventory inventory;
  stuck::Diagnosis diagnosis;
  std::vector<std::string> turn;  // who holds what it waits for
  std::vector<cluster::Gap> gaps;
  stuck::Seconds now = std::time(nullptr);
};

void print_indented(std::string_view text) {
  for (const std::string_view line : model::split(text, '\n')) {
    if (!line.empty()) fmt::print("  {}\n", model::printable(line));
  }
}

void print_cause(const stuck::Cause& cause, const Answer& answer) {
  const bool is_main = &cause == &answer.diagnosis.main();
  if (!is_main) fmt::print("  also {}: {}\n", name_of(cause.state), model::printable(cause.summary));
  if (!cause.witness.empty()) {
    fmt::print("  {}{}{}, for {}{}\n", is_main ? "" : "  ", cause.witness,
               cause.objects > 1 ? fmt::format(" and {} more", cause.objects - 1) : "",
               stuck::age_text(answer.now - cause.since),
               cause.words.empty() ? "" : ": " + model::printable(cause.words));
  }
  if (is_main) std::ranges::for_each(answer.turn, print_indented);
  print_indented(cause.advice);
}

void print_answer(const Answer& answer) {
  const std::vector<live::Found>& objects = answer.lineage.objects;
  const stuck::Diagnosis& diagnosis = answer.diagnosis;
  fmt::print("{}: {}\n", objects.back().title(), diagnosis.headline());
  for (const stuck::Cause& cause : diagnosis.causes) print_cause(cause, answer);
  if (objects.size() > 1) fmt::print("  {} belongs to {}\n", objects.front().title(), objects.back().title());
  print_indented(answer.lineage.note);
  if (!answer.decision.queue.empty()) fmt::print("  queue: {}\n", model::printable(answer.decision.queue));
  if (!answer.decision.judged && !answer.top.is_being_deleted) fmt::print("  the policy exempts it from the rules\n");
  bool has_heading = false;
  for (const model::Finding& finding : answer.decision.findings) {
    if (!std::exchange(has_heading, true)) fmt::print("If it were submitted now, usher would say:\n");
    const bool is_told = std::ranges::count(diagnosis.causes, finding.hint, &stuck::Cause::advice) > 0;
    fmt::print("  {}: {} [{}]\n{}", model::name_of(finding.severity), finding.message, finding.rule,
               live::details_of(is_told ? model::Finding{.path = finding.path} : finding, "    "));
  }
  if (answer.decision.omitted_findings > 0) fmt::print("  and {} more\n", answer.decision.omitted_findings);
}

Json answer_as_json(const Answer& answer) {
  Json json = live::json_of(answer.decision, *answer.top.kind);
  json["finished"] = answer.top.is_finished;
  json.update(json_of(answer.diagnosis, answer.now));
  json["turn"] = answer.turn;
  json["workloads"] = Json::array();
  for (const stuck::Member* workload : answer.inventory.chain_of(answer.top)) {
    if (!workload->is_kueue_workload()) continue;
    Json conditions = Json::array();
    for (const stuck::Condition& condition : workload->conditions) {
      conditions.push_back({{"type", condition.type},
                            {"status", condition.status},
                            {"reason", condition.reason},
                            {"message", condition.message}});
    }
    json["workloads"].push_back({{"name", workload->name}, {"conditions", std::move(conditions)}});
  }
  json["unread"] = live::json_of(answer.gaps);
  return json;
}

// A role seldom names every kind of workload, and most kinds are nobody's children.
void drop_idle_gaps(std::vector<cluster::Gap>& gaps, const model::Policy& policy) {
  for (const model::Kind* kind : live::judged_kinds(policy)) {
    if (model::contains(std::array{"pods", "jobs", "replicasets", "podgroups"}, kind->resource)) continue;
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
  if (const std::string_view fault = model::dns_subdomain_error(options.name); !fault.empty()) {
    throw std::runtime_error(fmt::format("the name {} {}", model::quote(options.name), fault));
  }
}

Exit run_why(WhyOptions options) {
  split_object_name(options);
  cluster::Reader reader(options.inputs.cluster);
  const live::ChosenPolicy chosen = live::choose_policy(options.inputs, reader);
  const std::string namespace_name =
      options.inputs.namespace_name.empty() ? reader.default_namespace() : options.inputs.namespace_name;
  Answer answer{.lineage = live::find_object(reader, chosen.policy, options.kind, namespace_name, options.name)};
  const live::Found& found = answer.lineage.objects.back();
  answer.top = stuck::member_of(*found.kind, found.object.root());
  {
    const live::Progress progress(reader);
    const cluster::ViewPointer view =
        reader.read_store(answer.gaps, {.namespaces = {namespace_name}, .with_names = true, .may_be_empty = true})
            .view();
    answer.decision = live::decide_stored(found.object.root(), chosen.policy, *view);
    answer.inventory.read(reader, chosen.policy, namespace_name, answer.gaps);
    const stuck::Facts facts{answer.inventory, *view, answer.decision, answer.now};
    answer.diagnosis = stuck::diagnose(answer.top, facts);
    answer.turn = stuck::describe_turn(answer.diagnosis.main(), facts);
  }
  drop_idle_gaps(answer.gaps, chosen.policy);
  live::print_gaps(answer.gaps);
  if (options.format == "json") {
    Json json = answer_as_json(answer);
    json["policy"] = text_or_null(chosen.source);
    fmt::print("{}", dumped(json));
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
