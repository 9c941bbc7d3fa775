#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>
#include <set>
#include <stdexcept>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/live/find_object.h"
#include "cli/live/json.h"
#include "cli/live/reading.h"
#include "cli/live/stored.h"
#include "model/names.h"

namespace usher::cli {
namespace {

struct WhyOptions {
  Inputs inputs;
  std::string kind;
  std::string name;
  std::string format = "text";
};

struct Condition {
  std::string type;
  std::string status;
  std::string reason;
  std::string message;

  explicit Condition(const model::Value& condition)
      : type(condition["type"].string()),
        status(condition["status"].string()),
        reason(condition["reason"].string()),
        message(condition["message"].string()) {}

  std::string text() const {
    return model::printable(fmt::format("{}={}{}{}", type, status, reason.empty() ? "" : " (" + reason + ")",
                                        message.empty() ? "" : ": " + message));
  }
};

struct KueueWorkload {
  std::string name;
  std::vector<Condition> conditions;
};

struct Answer {
  live::Lineage lineage;
  model::Decision decision;
  std::vector<KueueWorkload> workloads;
  std::vector<cluster::Gap> gaps;
  bool waits_for_workload = false;  // it names a Kueue queue, and Workloads could be listed
};

// Those that Kueue made for any object of the lineage: a CronJob has none, while each of its Jobs has one.
void read_workloads(cluster::Reader& reader, const std::string& namespace_name, Answer& answer) {
  std::set<std::string_view> uids;
  for (const live::Found& found : answer.lineage.objects) uids.insert(found.object.root().at("metadata.uid").string());
  const auto is_ours = [&](const model::Value& owner) { return uids.contains(owner["uid"].string()); };
  const auto keep = [&](const model::Value& workload) {
    const model::Value& metadata = workload["metadata"];
    if (!uids.contains(metadata["labels"]["kueue.x-k8s.io/job-uid"].string()) &&
        !std::ranges::any_of(metadata["ownerReferences"].items(), is_ours)) {
      return;
    }
    KueueWorkload& kept = answer.workloads.emplace_back(KueueWorkload{std::string(metadata["name"].string())});
    for (const model::Value& condition : workload.at("status.conditions").items()) {
      kept.conditions.emplace_back(condition);
    }
  };
  const std::optional<cluster::Gap> gap = reader.list(
      reader.query_of(live::kueue_workload_kind(), namespace_name), [&] { answer.workloads.clear(); }, keep);
  if (gap) answer.gaps.push_back(*gap);
  const live::Found& judged = answer.lineage.objects.back();
  answer.waits_for_workload = !gap && !judged.kind->pods_admitted_alone &&
                              judged.object.root().at("metadata.labels")[model::keys::kKueueQueue].is_set();
}

std::string_view summary_of(const Answer& answer) {
  const model::Value& object = answer.lineage.objects.back().object.root();
  if (object.at("metadata.deletionTimestamp").is_set()) return "it is being deleted";
  if (!answer.decision.judged) return "the policy exempts it";
  if (live::is_finished(object)) return "it has finished";
  switch (answer.decision.verdict) {
    case model::Verdict::kDeny: return "it cannot start as it is";
    case model::Verdict::kWarn: return "it may not be able to start";
    case model::Verdict::kAllow: break;
  }
  return "usher sees no reason why it cannot start";
}

void print_others_views(const Answer& answer) {
  constexpr std::size_t kMostWorkloadsShown = 5;
  for (std::size_t i = 0; i < std::min(answer.workloads.size(), kMostWorkloadsShown); ++i) {
    const KueueWorkload& workload = answer.workloads[i];
    fmt::print("Kueue says of Workload {}:\n", model::printable(workload.name));
    for (const Condition& condition : workload.conditions) fmt::print("  {}\n", condition.text());
    if (workload.conditions.empty()) fmt::print("  nothing yet\n");
  }
  if (answer.workloads.size() > kMostWorkloadsShown) {
    fmt::print("and of {} more, which --format json shows\n", answer.workloads.size() - kMostWorkloadsShown);
  }
  if (answer.workloads.empty() && answer.waits_for_workload) fmt::print("Kueue has no Workload for it\n");
  for (const model::Value& node : answer.lineage.objects.front().object.root().at("status.conditions").items()) {
    const Condition condition(node);
    if (condition.type != "PodScheduled" || condition.status == "True") continue;
    fmt::print("The scheduler says:\n  {}\n", condition.text());
  }
}

void print_answer(const Answer& answer) {
  const std::vector<live::Found>& objects = answer.lineage.objects;
  if (objects.size() > 1) fmt::print("{} belongs to {}\n", objects.front().title(), objects.back().title());
  fmt::print("{}: {}\n", objects.back().title(), summary_of(answer));
  if (!answer.lineage.note.empty()) fmt::print("  {}\n", answer.lineage.note);
  if (!answer.decision.queue.empty()) fmt::print("  queue: {}\n", model::printable(answer.decision.queue));
  for (const model::Finding& finding : answer.decision.findings) {
    fmt::print("  {}: {} [{}]\n{}", model::name_of(finding.severity), finding.message, finding.rule,
               live::details_of(finding, "    "));
  }
  if (answer.decision.omitted_findings > 0) fmt::print("  and {} more\n", answer.decision.omitted_findings);
  print_others_views(answer);
}

Json answer_as_json(const Answer& answer) {
  Json json = live::json_of(answer.decision, *answer.lineage.objects.back().kind);
  json["finished"] = live::is_finished(answer.lineage.objects.back().object.root());
  json["workloads"] = Json::array();
  for (const KueueWorkload& workload : answer.workloads) {
    Json conditions = Json::array();
    for (const Condition& condition : workload.conditions) {
      conditions.push_back({{"type", condition.type},
                            {"status", condition.status},
                            {"reason", condition.reason},
                            {"message", condition.message}});
    }
    json["workloads"].push_back({{"name", workload.name}, {"conditions", std::move(conditions)}});
  }
  json["unread"] = live::json_of(answer.gaps);
  return json;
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
  const model::Policy policy = load_policy(options.inputs);
  cluster::Reader reader(options.inputs.cluster);
  const std::string namespace_name =
      options.inputs.namespace_name.empty() ? reader.default_namespace() : options.inputs.namespace_name;

  Answer answer{.lineage = live::find_object(reader, policy, options.kind, namespace_name, options.name)};
  {
    const live::Progress progress(reader);
    const cluster::ViewPointer view =
        reader.read_store(answer.gaps, {.namespaces = {namespace_name}, .with_names = true}).view();
    answer.decision = live::decide_stored(answer.lineage.objects.back().object.root(), policy, *view);
    read_workloads(reader, namespace_name, answer);
  }
  live::print_gaps(answer.gaps);
  if (options.format == "json") {
    fmt::print("{}", dumped(answer_as_json(answer)));
  } else {
    print_answer(answer);
  }
  return answer.decision.verdict == model::Verdict::kDeny ? Exit::kFindings : Exit::kClean;
}

}  // namespace

void add_why(CLI::App& app, Exit& exit) {
  const auto options = std::make_shared<WhyOptions>();
  CLI::App* command = app.add_subcommand("why", "Say why an object in the cluster cannot start");
  command->footer("Example:\n  usher why job/train -n ml");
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
