#include "inspect/stuck/why.h"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "base/names.h"
#include "inspect/live/json.h"
#include "inspect/live/stored.h"
#include "inspect/stuck/turn.h"

namespace usher::inspect::stuck {
namespace {

// A role seldom names every kind of workload, and most kinds are nobody's children.
void drop_idle_gaps(std::vector<cluster::Gap>& gaps, const Policy& policy) {
  for (const Kind* kind : all_kinds(policy.kinds)) {
    if (contains(std::array{"pods", "jobs", "replicasets", "podgroups"}, kind->resource)) continue;
    std::erase_if(gaps, [&](const cluster::Gap& gap) {
      return gap.resource == fmt::format("{}.{}", kind->resource, kind->group);
    });
  }
}

std::string indented(std::string_view text, std::string_view indent) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) lines += fmt::format("{}{}\n", indent, printable(line));
  }
  return lines;
}

// Where a rule's finding is in the manifest, and the rule's id.
std::string place_text(const Finding& finding) {
  if (finding.path.steps().empty()) return fmt::format("[{}]", finding.rule);
  return fmt::format("at {} [{}]", finding.path.text(), finding.rule);
}

// The rule's finding that an observation tells in full, as its own or as its hint. Null if there is none.
const Finding* told_by(const Observation& seen, const Decision& decision) {
  const auto found = std::ranges::find_if(decision.findings, [&](const Finding& finding) {
    return seen.finding.message.ends_with(finding.message) || seen.finding.hint.starts_with(finding.message);
  });
  return found == decision.findings.end() ? nullptr : &*found;
}

std::string observation_text(const Observation& seen, const Answer& answer) {
  const bool is_main = &seen == &answer.situation.main();
  const std::string_view indent = is_main ? "  " : "    ";
  std::string text = is_main ? "" : fmt::format("  also {}\n", seen.text());
  const std::string evidence = seen.evidence.empty() ? "" : ": " + printable(seen.evidence);
  if (seen.member != nullptr) {
    text += fmt::format("{}{}{}, for {}{}\n", indent, seen.member->title(),
                        seen.objects > 1 ? fmt::format(" and {} more", seen.objects - 1) : "",
                        age_text(seen.age(answer.now)), evidence);
  } else {
    text += indented(seen.evidence, indent);
  }
  if (is_main) {
    for (const std::string& line : answer.turn) text += indented(line, indent);
  }
  text += indented(seen.finding.hint, indent);
  const Finding* told = told_by(seen, answer.decision);
  return told == nullptr ? text : text + indented(place_text(*told), indent);
}

// The findings that the observations have not told.
std::string findings_text(const Answer& answer) {
  const std::vector<Observation>& observations = answer.situation.observations;
  std::string text;
  for (const Finding& finding : answer.decision.findings) {
    const auto tells_it = [&](const Observation& seen) { return told_by(seen, answer.decision) == &finding; };
    if (std::ranges::any_of(observations, tells_it)) continue;
    text += fmt::format("  {}: {}\n", name_of(finding.severity), finding.message);
    text += indented(finding.hint, "    ");
    text += indented(place_text(finding), "    ");
  }
  if (answer.decision.omitted_findings > 0) text += fmt::format("  and {} more\n", answer.decision.omitted_findings);
  if (text.empty()) return text;
  const bool waits_in_vain =
      answer.situation.main().state == State::kWaiting && first_obstacle(answer.prediction) != nullptr;
  return fmt::format("{}If it were submitted now, usher would say:\n{}",
                     waits_in_vain ? "Waiting may not be enough. " : "", text);
}

}  // namespace

Question question_about(std::string kind, std::string name, std::string namespace_name) {
  if (const std::size_t slash = kind.find('/'); slash != std::string::npos && name.empty()) {
    name = kind.substr(slash + 1);
    kind.resize(slash);
  }
  if (kind.empty() || name.empty()) throw std::runtime_error("write KIND/NAME, such as job/train");
  if (const std::string_view fault = dns_subdomain_error(name); !fault.empty())
    throw std::runtime_error(fmt::format("the name {} {}", quote(name), fault));
  return {std::move(kind), std::move(name), std::move(namespace_name)};
}

Answer ask_why(const Question& question, live::Api& api, const Policy& policy, Seconds now) {
  const std::string namespace_name =
      question.namespace_name.empty() ? api.default_namespace() : question.namespace_name;
  Answer answer{.lineage = live::find_object(api, policy, question.kind, namespace_name, question.name), .now = now};
  const live::Found& found = answer.lineage.objects.back();
  answer.top = std::make_unique<Member>(member_of(*found.kind, found.object.root()));
  const cluster::ViewPointer view =
      api.read_store(answer.gaps, {.namespaces = {namespace_name}, .with_names = true, .may_be_empty = true}, {})
          .view();
  answer.decision = live::decide_stored(found.object.root(), policy, *view);
  answer.prediction = live::as_prediction(answer.decision, policy);
  answer.inventory.read(api, policy, namespace_name, answer.gaps);
  const Facts facts{answer.inventory, *view, answer.prediction, now};
  answer.situation = situation_of(*answer.top, facts);
  answer.turn = describe_turn(answer.situation.main(), facts, api);
  drop_idle_gaps(answer.gaps, policy);
  return answer;
}

std::string answer_text(const Answer& answer) {
  const std::vector<live::Found>& objects = answer.lineage.objects;
  std::string text = fmt::format("{}: {}\n", objects.back().title(), answer.situation.headline());
  for (const Observation& seen : answer.situation.observations) text += observation_text(seen, answer);
  if (objects.size() > 1) text += fmt::format("  {} belongs to {}\n", objects.front().title(), objects.back().title());
  text += indented(answer.lineage.note, "  ");
  if (!answer.decision.queue.empty()) text += fmt::format("  queue: {}\n", printable(answer.decision.queue));
  if (!answer.decision.judged && !answer.top->is_being_deleted) text += "  the policy exempts it from the rules\n";
  text += findings_text(answer);
  const std::string& help = answer.decision.help;
  return help.empty() || !answer.situation.needs_action() ? text : fmt::format("{}for help: {}\n", text, help);
}

Json answer_json(const Answer& answer) {
  Json json = live::json_of(answer.decision, *answer.top->kind);
  json["finished"] = answer.top->is_finished;
  json.update(json_of(answer.situation, answer.now));
  json["turn"] = answer.turn;
  json["workloads"] = Json::array();
  for (const Member* workload : answer.inventory.chain_of(*answer.top)) {
    if (!workload->is_kueue_workload()) continue;
    Json conditions = Json::array();
    for (const Condition& condition : workload->conditions) {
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

}  // namespace usher::inspect::stuck
