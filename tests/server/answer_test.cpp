#include "server/answer.h"

#include "tests/server/fixture.h"
#include "tests/support/catch.h"

namespace usher::server::test {
namespace {

using testing::says;

Finding finding_at(std::string_view key, Severity severity = Severity::kError) {
  return {.rule = "queue/ambiguous",
          .severity = severity,
          .path = FieldPath().child("spec").child(key),
          .message = "it is unclear",
          .hint = "write one of:\n  a, b"};
}

Decision decision_with(std::vector<Finding> findings, Mode mode = Mode::kEnforce) {
  return {.kind = "Job", .name = "train", .verdict = Verdict::kDeny, .mode = mode, .findings = std::move(findings)};
}

Json response_to(const Decision& decision, Webhook webhook = Webhook::kValidate) {
  return Json::parse(answer("1", decision, webhook))["response"];
}

TEST_CASE("a denial's message and each of its causes stand alone", "[answer]") {
  const Json expected = R"({
    "uid": "1", "allowed": false,
    "status": {
      "status": "Failure", "code": 422, "reason": "Invalid",
      "message": "Job \"train\" is invalid: spec.a: it is unclear [usher queue/ambiguous]\n  write one of:\n    a, b\nspec.b: it is unclear [usher queue/ambiguous]\n  write one of:\n    a, b",
      "details": {"kind": "Job", "name": "train", "causes": [
        {"reason": "FieldValueInvalid", "field": "spec.a", "message": "it is unclear [usher queue/ambiguous]\n  write one of:\n    a, b"},
        {"reason": "FieldValueInvalid", "field": "spec.b", "message": "it is unclear [usher queue/ambiguous]\n  write one of:\n    a, b"}]}},
    "warnings": ["Job \"train\": spec.c: it is unclear [usher queue/ambiguous] -- hint: write one of: a, b"]})"_json;
  CHECK(response_to(decision_with({finding_at("a"), finding_at("b"), finding_at("c", Severity::kWarning)})) ==
        expected);
}

TEST_CASE("in mode warn an error says that it would be refused", "[answer]") {
  CHECK(
      response_to(decision_with({finding_at("a")}, Mode::kWarn))["warnings"] ==
      Json{
          R"(Job "train" would be refused: spec.a: it is unclear [usher queue/ambiguous] -- hint: write one of: a, b)"});
}

TEST_CASE("a warning keeps its message and the lines of its hint apart", "[answer]") {
  const auto [hint, ending] = GENERATE(table<std::string, std::string>({
      {"", ""},
      {"or write\na: b", " -- hint: or write a: b"},
      {"swap them:\n  a: b\n  c: d\n", " -- hint: swap them: a: b c: d"},
      {"ask for access\nthe operator is the user", " -- hint: ask for access; the operator is the user"},
  }));
  Finding finding = finding_at("a", Severity::kWarning);
  finding.hint = hint;
  CHECK(response_to(decision_with({finding}, Mode::kWarn))["warnings"][0] ==
        R"(Job "train": spec.a: it is unclear [usher queue/ambiguous])" + ending);
}

TEST_CASE("causes are capped, with a count of the rest", "[answer][limits]") {
  Decision decision = decision_with(std::vector(100, finding_at("a")));
  decision.omitted_findings = 400;
  Json status = response_to(decision)["status"];
  CHECK(status["details"]["causes"].size() == 20);
  CHECK(status["message"].get<std::string>().ends_with("\nand 480 more findings"));
  CHECK(status["details"]["causes"][19]["message"].get<std::string>().ends_with("\nand 480 more findings"));
}

TEST_CASE("whom to ask ends a refusal, and the warnings that stand for one", "[answer]") {
  Decision decision = decision_with(std::vector(GENERATE(1U, 100U), finding_at("a")));
  decision.help = "#platform";
  Json status = response_to(decision)["status"];
  CHECK(status["message"].get<std::string>().ends_with("\nfor help: #platform"));
  CHECK(status["details"]["causes"].back()["message"].get<std::string>().ends_with("\nfor help: #platform"));
  decision.mode = Mode::kWarn;
  CHECK(response_to(decision)["warnings"].back() == "for help: #platform");
}

TEST_CASE("long texts are cut, and warnings fit what the API server passes whole", "[answer][limits]") {
  const std::string huge(GENERATE(10U, 100'000U), 'x');
  Finding finding = finding_at(huge);
  finding.message = finding.hint = huge;
  Decision decision = decision_with(std::vector(100, finding));
  decision.name = huge;
  decision.help = huge.substr(0, 300);
  CHECK(answer("1", decision, Webhook::kValidate).size() < 48 << 10);

  decision.mode = Mode::kWarn;
  decision.patch = {{.pointer = "/a", .value = "b"}};
  decision.notices.assign(100, huge);
  const std::vector<std::string> warnings = response_to(decision, Webhook::kMutate)["warnings"];
  std::size_t size = 0;
  for (const std::string& warning : warnings) size += warning.size();
  CHECK(size <= 4096);
  CHECK_THAT(warnings.at(warnings.size() - 2), says("more findings [usher]"));
}

TEST_CASE("control characters in names and keys are spelt out", "[answer]") {
  Decision decision = decision_with({finding_at("\x1b[2J"), finding_at("\t\n", Severity::kWarning)});
  decision.name = "\x1b[2J";
  CHECK_THAT(answer("1", decision, Webhook::kValidate), says(R"(\\x1b[2J)") && !says("\\u00"));
}

TEST_CASE("a patch goes out from /mutate with its notices, unless the object is refused", "[answer]") {
  Decision decision{.kind = "Job", .name = "train", .patch = {{.pointer = "/a", .value = "b"}}, .notices = {"moved"}};
  CHECK(response_to(decision, Webhook::kMutate) == R"({
    "uid": "1", "allowed": true, "patchType": "JSONPatch",
    "patch": "W3sib3AiOiJhZGQiLCJwYXRoIjoiL2EiLCJ2YWx1ZSI6ImIifV0=",
    "warnings": ["Job \"train\": moved [usher]"]})"_json);

  const Json plain = {{"uid", "1"}, {"allowed", true}};
  CHECK(response_to(decision, Webhook::kValidate) == plain);
  decision.verdict = Verdict::kDeny;
  decision.findings = {finding_at("a")};
  CHECK(!response_to(decision, Webhook::kMutate).contains("patch"));
  // There it only keeps an earlier patch in place.
  decision.mode = Mode::kAudit;
  const Json audited = response_to(decision, Webhook::kMutate);
  CHECK((audited.contains("patch") && !audited.contains("warnings")));
}

}  // namespace
}  // namespace usher::server::test
