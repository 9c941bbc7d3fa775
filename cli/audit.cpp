#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/live/json.h"
#include "cli/live/reading.h"
#include "cli/live/stored.h"
#include "validators/decide.h"

namespace usher::cli {
namespace {

struct AuditOptions {
  Inputs inputs;
  bool all_namespaces = false;
  std::string format = "text";
};

struct Flagged {
  const model::Kind* kind = nullptr;
  model::Decision decision;
};

struct Audit {
  std::vector<Flagged> flagged;
  std::size_t judged = 0;
  std::vector<cluster::Gap> gaps;

  std::int64_t count(model::Verdict verdict) const {
    return std::ranges::count(flagged, verdict, [](const Flagged& object) { return object.decision.verdict; });
  }
};

struct AuditLine {
  const model::Decision* decision = nullptr;
  const model::Finding* finding = nullptr;
};

// Errors sort first.
struct AuditHeading {
  bool is_warning = false;
  std::string_view rule;

  std::string_view severity() const { return is_warning ? "warning" : "error"; }
  auto operator<=>(const AuditHeading&) const = default;
};

using LinesByNamespace = std::map<std::string_view, std::vector<AuditLine>>;

std::map<AuditHeading, LinesByNamespace> group_findings(const Audit& audit) {
  std::map<AuditHeading, LinesByNamespace> groups;
  for (const auto& [kind, decision] : audit.flagged) {
    for (const model::Finding& finding : decision.findings) {
      const AuditHeading heading{finding.severity != model::Severity::kError, finding.rule};
      groups[heading][decision.namespace_name].push_back({&decision, &finding});
    }
  }
  return groups;
}

// The lines of one object stand together.
std::int64_t objects_among(const std::vector<AuditLine>& lines) {
  std::int64_t objects = 0;
  const model::Decision* last = nullptr;
  for (const AuditLine& line : lines) {
    if (line.decision != last) ++objects;
    last = line.decision;
  }
  return objects;
}

// False if the kind could not be listed.
bool audit_kind(cluster::Reader& reader, const model::Kind& kind, const std::string& namespace_name,
                const model::Policy& policy, const model::ClusterView& view, Audit& audit) {
  kube::Query query = reader.query_of(kind, namespace_name);
  if (kind.is_pod()) query.field_selector = "status.phase!=Succeeded,status.phase!=Failed";
  const auto start_over = [&audit, flagged = audit.flagged.size(), judged = audit.judged] {
    audit.flagged.resize(flagged);
    audit.judged = judged;
  };
  const auto judge = [&](const model::Value& object) {
    if (namespace_name.empty() && live::is_system_namespace(object.at("metadata.namespace").string())) return;
    if (validators::has_judged_owner(object, policy) || live::is_finished(object)) return;
    model::Decision decision = live::decide_stored(object, policy, view);
    if (decision.judged) ++audit.judged;
    if (!decision.findings.empty()) audit.flagged.push_back({&kind, std::move(decision)});
  };
  const std::optional<cluster::Gap> gap = reader.list(query, start_over, judge);
  if (gap) audit.gaps.push_back(*gap);
  return !gap;
}

Audit audit_cluster(cluster::Reader& reader, const std::string& namespace_name, const model::Policy& policy) {
  const live::Progress progress(reader);
  Audit audit;
  cluster::ReadScope scope{.prefers_all = namespace_name.empty()};
  if (!namespace_name.empty()) scope = {.namespaces = {namespace_name}, .with_names = true};
  cluster::Store store = reader.read_store(audit.gaps, scope);
  if (!namespace_name.empty() && store.known(model::Namespace::kCollection) &&
      store.stored(model::object_name<model::Namespace>(namespace_name)).empty()) {
    throw std::runtime_error(fmt::format("the cluster has no namespace {}", model::quote(namespace_name)));
  }
  const cluster::ViewPointer view = store.view();
  const std::size_t first_kind = audit.gaps.size();
  bool listed_any = false;
  for (const model::Kind* kind : live::judged_kinds(policy)) {
    listed_any = audit_kind(reader, *kind, namespace_name, policy, *view, audit) || listed_any;
  }
  if (!listed_any) throw std::runtime_error("cannot list any kind of workload: " + audit.gaps[first_kind].cause);
  return audit;
}

void print_audit(const Audit& audit, const std::string& namespace_name) {
  constexpr std::size_t kMostLinesShown = 10;
  for (const auto& [heading, by_namespace] : group_findings(audit)) {
    fmt::print("{}: {}\n", heading.severity(), heading.rule);
    for (const auto& [name, lines] : by_namespace) {
      fmt::print("  namespace {}: {}\n", model::printable(name), model::count_of(objects_among(lines), "workload"));
      for (std::size_t i = 0; i < std::min(lines.size(), kMostLinesShown); ++i) {
        const auto [decision, finding] = lines[i];
        fmt::print("    {} {}: {}\n", decision->kind, model::printable(decision->name), finding->message);
      }
      if (lines.size() <= kMostLinesShown) continue;
      fmt::print("    and {} more, which --format json shows\n", lines.size() - kMostLinesShown);
    }
    fmt::print("\n");
  }
  fmt::print("{} in {}: {} would be refused, {} warned\n",
             model::count_of(static_cast<std::int64_t>(audit.judged), "workload"),
             namespace_name.empty() ? "all namespaces" : "namespace " + model::printable(namespace_name),
             audit.count(model::Verdict::kDeny), audit.count(model::Verdict::kWarn));
  std::vector<std::string_view> unread;
  for (const cluster::Gap& gap : audit.gaps) {
    if (gap.matters()) unread.push_back(gap.resource);
  }
  if (!unread.empty()) fmt::print("not read, so there may be more: {}\n", model::list_of(unread, unread.size()));
  if (!audit.flagged.empty()) fmt::print("`usher why KIND/NAME -n NAMESPACE` says what to write instead\n");
}

Json audit_as_json(const Audit& audit) {
  Json rules = Json::array();
  for (const auto& [heading, by_namespace] : group_findings(audit)) {
    for (const auto& [name, lines] : by_namespace) {
      rules.push_back({{"rule", heading.rule},
                       {"severity", heading.severity()},
                       {"namespace", name},
                       {"objects", objects_among(lines)}});
    }
  }
  Json objects = Json::array();
  for (const auto& [kind, decision] : audit.flagged) objects.push_back(live::json_of(decision, *kind));
  return {{"judged", audit.judged},
          {"denied", audit.count(model::Verdict::kDeny)},
          {"warned", audit.count(model::Verdict::kWarn)},
          {"rules", std::move(rules)},
          {"objects", std::move(objects)},
          {"unread", live::json_of(audit.gaps)}};
}

Exit run_audit(const AuditOptions& options) {
  const model::Policy policy = load_policy(options.inputs);
  if (options.inputs.policy_file.empty())
    fmt::print(stderr, "usher: judging without a policy; give the webhook's with --policy\n");
  cluster::Reader reader(options.inputs.cluster);
  std::string namespace_name =
      options.inputs.namespace_name.empty() ? reader.default_namespace() : options.inputs.namespace_name;
  if (options.all_namespaces) namespace_name.clear();
  const Audit audit = audit_cluster(reader, namespace_name, policy);
  live::print_gaps(audit.gaps);
  if (options.format == "json") {
    fmt::print("{}", dumped(audit_as_json(audit)));
  } else {
    print_audit(audit, namespace_name);
  }
  return audit.count(model::Verdict::kDeny) > 0 ? Exit::kFindings : Exit::kClean;
}

}  // namespace

void add_audit(CLI::App& app, Exit& exit) {
  const auto options = std::make_shared<AuditOptions>();
  CLI::App* command = app.add_subcommand("audit", "List what in the cluster would be refused today");
  command->footer("Example:\n  usher audit -A --policy policy.yaml");
  command->add_flag("-A,--all-namespaces", options->all_namespaces, "Each namespace but kube-system");
  add_namespace_flag(*command, options->inputs);
  add_policy_flag(*command, options->inputs);
  add_format_flag(*command, options->format);
  add_connection_flags(*command, options->inputs);
  command->callback([options, &exit] { exit = run_audit(*options); });
}

}  // namespace usher::cli
