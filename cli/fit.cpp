#include "inspect/fit/fit.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "document/objects.h"
#include "inspect/files/paths.h"
#include "inspect/pools.h"
#include "inspect/settings.h"
#include "inspect/stuck/situation.h"

namespace usher::cli {
namespace fit_command {
namespace {

using namespace inspect;
using namespace inspect::fit;

using Row = std::vector<std::string>;

struct FitOptions {
  Inputs inputs;
  std::string file;
  std::string format = "text";
};

void print_table(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t at = 0; at < row.size(); ++at) line += fmt::format("{:{}}  ", row[at], widths[at]);
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

inspect::Json resources_json(const Resources& resources) {
  inspect::Json json = inspect::Json::object();
  for (const Resource& resource : resources) json[resource.name] = resource.amount.text();
  return json;
}

std::string label_of(const UsableQueue& queue) {
  return printable(queue.name.empty() ? "(no queue)" : fmt::format("{} ({})", queue.name, queue.source));
}

Exit show_offers(const Question& question, const FitOptions& options) {
  std::vector<Row> rows{{"QUEUE", "FLAVOR", "LARGEST POD", "MOST DEVICES", "WITHIN"}};
  inspect::Json queues = inspect::Json::array();
  for (const UsableQueue& queue : usable_queues(question)) {
    inspect::Json flavors = inspect::Json::array();
    std::string label = label_of(queue);
    for (const Offer& offer : offers_of(queue, question)) {
      const bool has_devices = !offer.most_devices.empty();
      rows.push_back({std::exchange(label, ""), offer.flavor.empty() ? "-" : printable(offer.flavor),
                      offer.largest_pod.empty() ? "no limit known" : inspect::stuck::amounts_text(offer.largest_pod),
                      has_devices ? inspect::stuck::amounts_text(offer.most_devices) : "-",
                      has_devices ? "the whole queue" : ""});
      inspect::Json levels = inspect::Json::array();
      for (const auto& [level, most] : offer.most_by_level) {
        if (!most.empty()) rows.push_back({"", "", "", inspect::stuck::amounts_text(most), "one " + printable(level)});
        levels.push_back({{"level", level}, {"mostDevices", resources_json(most)}});
      }
      flavors.push_back({{"name", text_or_null(offer.flavor)},
                         {"largestPod", resources_json(offer.largest_pod)},
                         {"mostDevices", resources_json(offer.most_devices)},
                         {"levels", std::move(levels)}});
    }
    if (!label.empty()) rows.push_back({label, "-", "not known", "-", ""});
    queues.push_back({{"source", queue.source}, {"name", queue.name}, {"flavors", std::move(flavors)}});
  }
  const std::string unread = limits_not_read(question);
  const PoolSummary pools = summarize_pools(question.context.cluster, question.context.policy);
  if (options.format == "json") {
    fmt::print("{}", dumped({{"namespace", question.namespace_name},
                             {"queues", queues},
                             {"pools", pools.pools},
                             {"poolsOfUnknownShape", pools.unknown}}));
  } else if (queues.empty() && unread.empty()) {
    fmt::print("usher knows no queue that you may use in namespace {}\n", quote(question.namespace_name));
  } else if (!queues.empty()) {
    print_table(rows);
  }
  if (options.format == "text") fmt::print("{}", pools.text);
  if (!unread.empty()) throw std::runtime_error("the limits are not all known: " + unread);
  return Exit::kClean;
}

Exit show_outlooks(const Value& object, Question question, const FitOptions& options, inspect::Json& workloads) {
  question.namespace_name = namespace_in(object["metadata"], question.namespace_name);
  const std::vector<Outlook> outlooks = outlooks_of(object, question);
  std::vector<Row> rows{{"QUEUE", "STARTS", "MOST PODS", "WHY NOT"}};
  inspect::Json queues = inspect::Json::array();
  for (const auto& [queue, is_current, pods, most, obstacle, doubt] : outlooks) {
    const bool is_bounded = most && *most < kNoLimit;
    rows.push_back({label_of(queue) + (is_current ? " *" : ""), obstacle ? "no" : (doubt.empty() ? "yes" : "not known"),
                    is_bounded ? std::to_string(*most) : (most ? "no limit" : "-"),
                    obstacle ? obstacle->message : doubt});
    queues.push_back({{"source", queue.source},
                      {"name", text_or_null(queue.name)},
                      {"current", is_current},
                      {"starts", doubt.empty() ? inspect::Json(!obstacle) : inspect::Json()},
                      {"mostPods", is_bounded ? inspect::Json(*most) : inspect::Json()},
                      {"rule", obstacle ? inspect::Json(obstacle->rule) : inspect::Json()},
                      {"reason", obstacle ? inspect::Json(obstacle->message) : text_or_null(doubt)}});
  }
  const std::string_view name = name_in(object["metadata"]);
  if (options.format == "text") {
    fmt::print("{}{} {}, {}:\n", workloads.empty() ? "" : "\n", object["kind"].text(), quote(name),
               count_of(outlooks.front().pods, "pod"));
    print_table(rows);
  }
  workloads.push_back({{"kind", object["kind"].text()},
                       {"namespace", question.namespace_name},
                       {"name", name},
                       {"pods", outlooks.front().pods},
                       {"queues", std::move(queues)}});
  const auto open = std::ranges::count_if(outlooks, [](const Outlook& outlook) { return !outlook.obstacle; });
  const auto in_doubt = std::ranges::count_if(outlooks, [](const Outlook& outlook) { return !outlook.doubt.empty(); });
  return open > in_doubt ? Exit::kClean : (open == 0 ? Exit::kFindings : Exit::kFailure);
}

Exit run_fit(const FitOptions& options) {
  Inputs inputs = inspect::SettingsFiles({options.inputs}).of_file(options.file.empty() ? "-" : options.file).inputs;
  if (inputs.policy_file.empty() && inputs.cluster.files.empty()) inputs.cluster.live = true;
  std::vector<Document> objects;
  Extras extras;
  if (!options.file.empty()) {
    document::for_each_object(inspect::files::read({options.file}), options.file, [&](const Value& object) {
      extras.objects.push_back(&objects.emplace_back().copy(nullptr, {}, object));
      if (const Value& name = object.at("metadata.namespace"); name.is_string()) extras.namespaces.emplace(name.text());
    });
  }
  const Policy policy = policy_in_force(inputs);
  const LoadedView loaded = load_view(inputs, extras);
  const std::optional<User> user = user_of(inputs);
  const validators::Context context{policy, *loaded.view};
  const Question question{context, namespace_of(inputs), user ? &*user : nullptr, loaded.unread};
  if (options.file.empty()) return show_offers(question, options);
  inspect::Json workloads = inspect::Json::array();
  Exit worst = Exit::kClean;
  for (const Value* object : extras.objects) {
    if (find_kind((*object)["apiVersion"].text(), (*object)["kind"].text(), policy.kinds) == nullptr) continue;
    worst = std::max(worst, show_outlooks(*object, question, options, workloads));
  }
  if (workloads.empty())
    throw std::runtime_error(fmt::format("{} holds no workload; `usher rules --kinds` lists the kinds", options.file));
  if (options.format == "json") fmt::print("{}", dumped({{"workloads", workloads}}));
  return worst;
}

}  // namespace
}  // namespace fit_command

void add_fit(CLI::App& app, Exit& exit) {
  const auto options = std::make_shared<fit_command::FitOptions>();
  CLI::App* command = app.add_subcommand("fit", "Show what can run here, or in which queues a workload would start");
  command->footer(
      "Without --policy or --cluster, it reads the current cluster. Exit status 1 if a workload starts in no queue, "
      "and 2 if that is not known.\n\n"
      "Examples:\n  usher fit -n ml\n  usher fit train.yaml");
  command->add_option("file", options->file, "A manifest, or - for standard input")->type_name("FILE");
  add_policy_flag(*command, options->inputs);
  add_cluster_file_flags(*command, options->inputs);
  add_connection_flags(*command, options->inputs);
  add_namespace_flag(*command, options->inputs);
  add_user_flags(*command, options->inputs);
  add_format_flag(*command, options->format);
  command->callback([options, &exit] { exit = fit_command::run_fit(*options); });
}

}  // namespace usher::cli
