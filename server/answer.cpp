#include "server/answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "kube/base64.h"

namespace usher::server {
namespace {

constexpr std::size_t kLongestName = 253;
constexpr std::size_t kLongestField = 300;
constexpr std::size_t kLongestMessage = 1000;
constexpr std::size_t kLongestHint = 1000;
constexpr std::size_t kMostCauses = 20;
constexpr std::size_t kRoomForCauses = 16 << 10;
// Once a request's warnings pass 4096 characters, the API server cuts each to 256. Both webhooks share that.
constexpr std::size_t kRoomForNotices = 1000;
constexpr std::size_t kRoomForWarnings = 2600;

struct Cause {
  std::string field;
  std::string text;
};

std::string fit(std::string_view text, std::size_t limit) { return shorten(printable(text), limit); }

std::string subject_of(const Decision& decision) {
  return decision.name.empty() ? std::string(decision.kind) : fmt::format("{} {}", decision.kind, quote(decision.name));
}

std::string field_of(const Finding& finding) {
  return finding.path.steps().empty() ? "(object)" : fit(finding.path.text(), kLongestField);
}

std::string statement_of(const Finding& finding) {
  return fmt::format("{} [usher{}{}]", shorten(finding.message, kLongestMessage), finding.rule.empty() ? "" : " ",
                     finding.rule);
}

std::string count_of_rest(std::size_t count, std::string_view noun) {
  return "and " + count_of(static_cast<std::int64_t>(count), fmt::format("more {}", noun));
}

Cause cause_of(const Finding& finding) {
  Cause cause{field_of(finding), statement_of(finding)};
  if (finding.hint.empty()) return cause;
  const std::string hint = shorten(finding.hint, kLongestHint);
  for (const std::string_view line : split(hint, '\n')) cause.text.append("\n  ").append(line);
  return cause;
}

std::vector<Cause> causes_of(std::span<const Finding> errors, std::size_t omitted, std::string_view help) {
  std::vector<Cause> causes;
  std::size_t size = 0;
  for (const Finding& error : errors) {
    if (causes.size() == kMostCauses || size > kRoomForCauses) break;
    const Cause& cause = causes.emplace_back(cause_of(error));
    size += cause.field.size() + cause.text.size();
  }
  const std::size_t rest = errors.size() - causes.size() + omitted;
  if (causes.empty()) return causes;
  if (rest > 0) causes.back().text.append("\n").append(count_of_rest(rest, "finding"));
  if (!help.empty()) causes.back().text.append("\nfor help: ").append(help);
  return causes;
}

// kubectl prints only the causes, Helm only the message, and `kubectl get events` only the message's first line.
void append_status(std::string& out, const Decision& decision, std::span<const Cause> causes) {
  // kubectl prints the whole patch before the message of an update, so there each cause starts a line.
  const std::string_view lead =
      decision.is_update ? " stays as it was, since the change is invalid:\n" : " is invalid: ";
  std::string message = subject_of(decision);
  for (const Cause& cause : causes) {
    message.append(&cause == causes.data() ? lead : "\n").append(cause.field).append(": ") += cause.text;
  }
  // `kubectl apply --force` and Flux answer a 422 to an update by deleting the object.
  out += decision.is_update ? R"(,"status":{"status":"Failure","code":403,"reason":"Forbidden","message":)"
                            : R"(,"status":{"status":"Failure","code":422,"reason":"Invalid","message":)";
  append_json_string(out, message);
  out += R"(,"details":{"kind":)";
  append_json_string(out, decision.kind);
  out += R"(,"name":)";
  append_json_string(out, fit(decision.name, kLongestName));
  out += R"(,"causes":[)";
  for (const Cause& cause : causes) {
    if (&cause != causes.data()) out += ',';
    out += R"({"reason":"FieldValueInvalid","field":)";
    append_json_string(out, cause.field);
    out += R"(,"message":)";
    append_json_string(out, cause.text);
    out += '}';
  }
  out += "]}}";
}

// The API server drops a warning that has a line break.
std::string warning_of(const Decision& decision, const Finding& finding) {
  const std::string_view outlook = finding.severity == Severity::kError ? " would be refused" : "";
  std::string text =
      fmt::format("{}{}: {}: {}", subject_of(decision), outlook, field_of(finding), statement_of(finding));
  if (!finding.hint.empty()) text.append(" -- hint: ").append(shorten(advice_on_one_line(finding), kLongestHint));
  return printable(text);
}

template <class Item, class Format>
void add_warnings(std::vector<std::string>& warnings, const Decision& decision, std::span<const Item> items,
                  std::size_t omitted, std::size_t room, std::string_view noun, Format format) {
  std::size_t shown = 0;
  for (const Item& item : items) {
    std::string text = format(decision, item);
    if (text.size() > room && shown > 0) break;
    room -= warnings.emplace_back(shorten(text, room)).size();
    ++shown;
  }
  if (const std::size_t rest = items.size() - shown + omitted; rest > 0) {
    warnings.push_back(fmt::format("{}: {} [usher]", subject_of(decision), count_of_rest(rest, noun)));
  }
}

std::string notice_of(const Decision& decision, std::string_view notice) {
  return fmt::format("{}: {} [usher]", subject_of(decision), printable(notice));
}

void append_warnings(std::string& out, std::span<const std::string> warnings) {
  if (warnings.empty()) return;
  out += R"(,"warnings":[)";
  for (const std::string& warning : warnings) {
    append_json_string(out, warning);
    out += ',';
  }
  out.back() = ']';
}

void append_patch(std::string& out, const Patch& patch) {
  out.append(R"(,"patchType":"JSONPatch","patch":")").append(kube::encode_base64(to_json(patch))) += '"';
}

std::string open_answer(std::string_view uid, bool allowed) {
  std::string out;
  out.reserve(256);
  out += R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":)";
  append_json_string(out, uid);
  out += allowed ? R"(,"allowed":true)" : R"(,"allowed":false)";
  return out;
}

void append_findings(std::string& out, std::vector<std::string>& warnings, const Decision& decision) {
  std::span<const Finding> rest = decision.findings;
  std::size_t omitted = decision.omitted_findings;
  if (decision.refuses()) {
    const auto errors = static_cast<std::size_t>(std::ranges::count(rest, Severity::kError, &Finding::severity));
    // Errors come first, so where a warning was kept, all that was omitted are warnings.
    const std::size_t omitted_errors = errors == rest.size() ? std::exchange(omitted, 0) : 0;
    append_status(out, decision, causes_of(rest.first(errors), omitted_errors, decision.help));
    rest = rest.subspan(errors);
  }
  const std::string help = decision.mode == Mode::kWarn && !decision.help.empty() ? "for help: " + decision.help : "";
  add_warnings(warnings, decision, rest, omitted, kRoomForWarnings - help.size(), "finding", warning_of);
  if (!help.empty()) warnings.push_back(help);
}

// For the API server's audit log, which puts the webhook's name before each key.
void append_audit_annotations(std::string& out, const Decision& decision, const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  out.append(R"(,"auditAnnotations":{"verdict":")").append(name_of(decision.verdict)).append(R"(","findings":)");
  append_json_string(out, fmt::to_string(fmt::join(lines, "\n")));
  out += '}';
}

}  // namespace

bool sends_patch(const Decision& decision, Webhook webhook) {
  return webhook == Webhook::kMutate && !decision.patch.empty() && !decision.refuses();
}

std::string answer(std::string_view uid, const Decision& decision, Webhook webhook, std::string_view caveat) {
  std::string out = open_answer(uid, !decision.refuses());
  std::vector<std::string> warnings;
  if (sends_patch(decision, webhook)) {
    append_patch(out, decision.patch);
    if (decision.mode != Mode::kAudit) {
      add_warnings(warnings, decision, std::span(decision.notices), 0, kRoomForNotices, "change", notice_of);
    }
  }
  append_findings(out, warnings, decision);
  if (!caveat.empty()) warnings.push_back(notice_of(decision, caveat));
  decision.mode == Mode::kAudit ? append_audit_annotations(out, decision, warnings) : append_warnings(out, warnings);
  out += "}}";
  return out;
}

std::string answer_unjudged(std::string_view uid, std::string_view cause, Mode mode) {
  std::string out = open_answer(uid, true);
  const std::string warning = fmt::format("this object was admitted unchecked: {} [usher]", fit(cause, kLongestField));
  if (mode != Mode::kAudit) append_warnings(out, {&warning, 1});
  out += "}}";
  return out;
}

}  // namespace usher::server
