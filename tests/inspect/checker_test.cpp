#include "inspect/checker.h"

#include "tests/inspect/folder.h"

namespace usher::tests {
namespace {

using inspect::Checker;

Lines rules_found(const Checker& checker, std::string_view text, manifest::Unfinished unfinished = {}) {
  Lines rules;
  for (const auto& placed : checker.check(text, unfinished).found.findings) rules.emplace_back(placed.finding.rule);
  return rules;
}

TEST_CASE("a checker gives findings, and the edits that repair them", "[checker]") {
  const Checker checker({});
  const std::string text = job_in("7");
  CHECK(rules_found(checker, text) == Lines{"structure/not-a-string"});
  CHECK(manifest::edited(text, checker.find_repairs(text).edits) == job_in("\"7\""));
}

TEST_CASE("an ignored rule is neither reported nor repaired", "[checker]") {
  const Checker checker({.ignored = {"structure"}});
  CHECK(rules_found(checker, job_in("7")).empty());
  CHECK(checker.find_repairs(job_in("7")).edits.empty());
  CHECK_THROWS_WITH(Checker({.ignored = {"structure/sintax"}}), testing::says("perhaps structure/syntax"));
}

TEST_CASE("a checker names the kinds that it passed over", "[checker]") {
  const std::string text =
      job_in("a") + "---\n{apiVersion: v1, kind: List, items: [{apiVersion: a.b/v1, kind: Widget}]}";
  CHECK(Checker({}).check(text).kinds_passed_over == std::set<std::string>{"Widget"});
}

TEST_CASE("objects that come with a text change only the checker that is made for them", "[checker]") {
  const Folder folder;
  Checker checker({.inputs = {.cluster = {.files = {folder.write("cluster.yaml", queue_with("old", 8))}}}});
  inspect::FilesAtHand at_hand;
  at_hand.add("/queue.yaml", "default", inspect::contents_of(queue_with("fresh", 8), {}));
  CHECK(rules_found(checker.with(at_hand.agreed()), job_in("fresh")).empty());
  CHECK(rules_found(checker, job_in("fresh")) == Lines{"queue/unknown"});
  CHECK(rules_found(Checker({}).with(at_hand.agreed()), job_in("absent")).empty());
}

TEST_CASE("a workload that does not say what it is gets an error, and is judged all the same", "[checker]") {
  const auto [from, to, advice, is_repaired] = GENERATE(table<std::string, std::string, std::string, bool>({
      {"kind: Job\n", "", "kind: Job", false},
      {"apiVersion: batch/v1\n", "", "apiVersion: batch/v1", false},
      {"kind:", "Kind:", "\"kind\"", true},
      {"apiVersion:", "apiversion:", "\"apiVersion\"", true},
      {"apiVersion: batch/v1\nkind:", "ApiVersion: batch/v1\nKIND:", "\"apiVersion\"", true},
  }));
  const Checker checker({});
  const std::string sound = job_in("a");
  const std::string text = replaced(sound, from, to);
  CAPTURE(text);
  REQUIRE(manifest::looks_like_manifest(text));
  const manifest::Examination found = checker.check(text).found;
  REQUIRE_FALSE(found.findings.empty());
  CHECK_THAT(found.findings[0].finding.hint, testing::says(advice));
  CHECK(found.objects.at(0).decision.verdict == Verdict::kDeny);
  CHECK(manifest::edited(text, checker.find_repairs(text).edits) == (is_repaired ? sound : text));
  CHECK(rules_found(checker, replaced(text, "name: a", "name: 7")).back() == "structure/not-a-string");
}

TEST_CASE("a missing type is found in each form of text, and only in what is meant for Kubernetes", "[checker]") {
  const auto [text, is_faulty] = GENERATE(table<std::string, bool>({
      {R"({"apiVersion": "v1", "metadata": {"name": "a"}, "spec": {"containers": [{"name": "a", "image": "a"}]}})",
       true},
      {"apiVersion: v1\nkind: List\nitems:\n- {kind: Job, metadata: {name: a}, spec: {}}\n", true},
      {"apiVersion: v1\nmetadata: {name: a}\nspec: {ports: []}\n", true},
      {"apiVersion: batch/v1\nkind:\nmetadata: {name: a}\nspec: {}\n", true},
      {"// why\n{\"apiVersion\":\"v1\",\"kind\":\"Service\"}", true},
      {"/* why\n */ {\n  \"apiVersion\": \"v1\",\n  \"kind\": \"Service\"\n}", true},
      {"kind: Deployment\nreplicas: 1\nmetadata: {}\n", false},
      {"kind: Widget\nmetadata: {name: a}\nspec: {}\n", false},
      {"apiVersion: v2\nname: chart\n", false},
      {"// why\n{\"resources\": [{\"apiVersion\": \"2020\", \"kind\": \"a\"}]}", false},
  }));
  CAPTURE(text);
  CHECK((manifest::looks_like_manifest(text) && !rules_found(Checker({}), text).empty()) == is_faulty);
}

TEST_CASE("text that holds anything but objects is told from a manifest", "[checker]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "no object"},
      {"# nothing\n---\n---\n", "no object"},
      {"Error: chart not found\n", "line 1"},
      {"- a\n", "line 1"},
      {"{apiVersion: v1, kind: Service}\n---\n# why\nkind: Widget\n", "line 4"},
  }));
  CHECK_THAT(inspect::why_not_objects(text), testing::says(cause));
  CHECK(inspect::why_not_objects("---\n# empty\n---\n" + job_in("a")).empty());
}

}  // namespace
}  // namespace usher::tests
