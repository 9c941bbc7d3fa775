#include <fmt/core.h>

#include <regex>

#include "manifest/budget.h"
#include "tests/manifest/support.h"
#include "tests/support/catch.h"

namespace usher::testing {
namespace {

struct RepairRow {
  std::string name;
  std::string faulty;
  std::string repaired;  // empty if it must be left alone
};

// "TAS" and "QUEUE" stand for Kueue's long keys.
std::string job_text(const std::string& rest) {
  const std::string text =
      rest.starts_with('{') ? rest : "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: a\n" + rest;
  return std::regex_replace(std::regex_replace(text, std::regex("TAS"), "kueue.x-k8s.io/podset-required-topology"),
                            std::regex("QUEUE"), "kueue.x-k8s.io/queue-name");
}

std::string with_crlf(const std::string& text) { return std::regex_replace(text, std::regex("\n"), "\r\n"); }

}  // namespace

TEST_CASE("a repair is the smallest edit, or none", "[repair]") {
  // clang-format off
  const RepairRow row = GENERATE(values<RepairRow>({
      {"as it was spelt", "  labels:\n    a: 0755  # mode\n    b: yes", "  labels:\n    a: \"0755\"  # mode\n    b: \"yes\""},
      {"a tag goes", "  labels: {a: !!int 5}\n", "  labels: {a: \"5\"}\n"},
      {"JSON on two lines", "  annotations:\n    a.io/b: [1,\n      2]\n", "  annotations:\n    a.io/b: \"[1, 2]\"\n"},
      {"a block is not evident", "  annotations:\n    a.io/b:\n      c: d\n", ""},
      {"at the anchor", "  labels: &l {v: 1.10}\nspec:\n  selector: {matchLabels: *l}\n  template: {metadata: {labels: {<<: *l}}}\n",
       "  labels: &l {v: \"1.10\"}\nspec:\n  selector: {matchLabels: *l}\n  template: {metadata: {labels: {<<: *l}}}\n"},
      {"an anchor that is a number elsewhere", "  labels: {pods: &n 4}\nspec:\n  parallelism: *n\n", ""},

      {"dashes level with the key", "  labels:\n  - a: b  # why\n  - c=d\n", "  labels:\n    a: b  # why\n    c: d\n"},
      {"like env", "  labels:\n    - name: a\n      value: 1\n", "  labels:\n    a: \"1\"\n"},
      {"a command line", "  labels: a=b,c=true\n", "  labels:\n    a: b\n    c: \"true\"\n"},
      {"no space", "  labels:\n    a:b\n", "  labels:\n    a: b\n"},
      {"brackets", "  labels: [a=b, {c: d}]\n", "  labels: {a: b, c: d}\n"},
      {"a Go map", "  labels: map[a:b c:d]\n", "  labels:\n    a: b\n    c: d\n"},
      {"JSON in quotes", "  labels: '{\"a\": \"b\"}'\n", "  labels:\n    a: b\n"},
      {"two keys as one", "  labels:a.io/b: c\n", "  labels:\n    a.io/b: c\n"},
      {"a word is no entry", "  labels: web\n", ""},
      {"one key twice", "  labels: [a=b, a=c]\n", ""},

      {"a quoted key", "  labels:\n    'kueue.x-k8s.io/queue-nme': q\n", "  labels:\n    'QUEUE': q\n"},

      {"the emptied map goes", "  annotations:\n    QUEUE: q  # ours\n", "  labels:\n    QUEUE: q  # ours\n"},
      {"its comment stays", "  annotations:\n    # ours\n    QUEUE: q\n", "  annotations:\n    # ours\n  labels:\n    QUEUE: q\n"},
      {"into braces", "  labels: {a: b}\n  annotations: {QUEUE: q, c: d}\n", "  labels: {a: b, QUEUE: q}\n  annotations: {c: d}\n"},
      {"into a null", "  labels: null\n  annotations:\n    c: d\n    QUEUE: q", "  labels:\n    QUEUE: q\n  annotations:\n    c: d"},
      {"new parents", "  labels:\n    QUEUE: q\n  annotations:\n    TAS: rack\nspec:\n  template:\n    spec: {}\n",
       "  labels:\n    QUEUE: q\nspec:\n  template:\n    spec: {}\n    metadata:\n      annotations:\n        TAS: rack\n"},
      {"two strays", "  annotations:\n  a.io/b: c\n  a.io/d: 1\n", "  annotations:\n    a.io/b: c\n    a.io/d: \"1\"\n"},
      {"not into an anchor that others use", "  labels: &l {a: b}\n  annotations: {QUEUE: q}\nspec:\n  selector: {matchLabels: *l}\n", ""},
      {"JSON", R"({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"annotations": {"a": 1, "QUEUE": "q"}}})",
       R"({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"annotations": {"a": "1"}, "labels": {"QUEUE": "q"}}})"},

      {"the same twice", "  labels:\n    a: b\n    a: b  # why\n", "  labels:\n    a: b\n    # why\n"},
      {"three parts", "  labels:\n    a: b\n  labels:\n    # why\n    c: d\n  labels: {e: f}\n", "  labels:\n    a: b\n    # why\n    c: d\n    e: f\n"},
      {"an empty second part", "  labels:\n    a: b\n  labels:\n", "  labels:\n    a: b\n"},
      {"deep parts", "  labels:\n    a: b\nmetadata:\n  labels:\n    c: d\n", "  labels:\n    a: b\n    c: d\n"},
      {"parts that disagree", "  labels:\n    a: b\n  labels:\n    a: c\n", ""},
      {"a lost dash", "spec:\n  own:\n  - name: a\n    image: i\n    name: b\n    image: i\n", ""},
      {"a separator that ends a line", "spec: {}---\napiVersion: v1\nkind: Pod\n", "spec: {}\n---\napiVersion: v1\nkind: Pod\n"},
      {"a lost separator", "apiVersion: v1\nkind: Pod\nmetadata:\n  labels: {a: 1}\n", "---\napiVersion: v1\nkind: Pod\nmetadata:\n  labels: {a: \"1\"}\n"},
  }));
  // clang-format on
  CAPTURE(row.name);
  const std::string faulty = job_text(row.faulty);
  const std::string repaired = row.repaired.empty() ? faulty : job_text(row.repaired);
  const auto findings = manifest::check(faulty, default_rules()).findings;
  REQUIRE_FALSE(findings.empty());
  CHECK(std::ranges::any_of(findings, &manifest::PlacedFinding::repairable) == !row.repaired.empty());
  CHECK(fixed(faulty) == repaired);
  CHECK(fixed(repaired) == repaired);
  CHECK(fixed(with_crlf(faulty)) == with_crlf(repaired));
}

TEST_CASE("a list with more faults than plans is reported whole, and repaired from the top", "[repair]") {
  const auto list = [](std::size_t quoted) {
    std::string text = "apiVersion: v1\nkind: List\nitems:\n";
    for (std::size_t item = 0; item <= manifest::Budget::kMostPlans; ++item) {
      text += fmt::format("- {{apiVersion: v1, kind: Pod, metadata: {{labels: {{a: {}}}}}}}\n",
                          item < quoted ? "\"1\"" : "1");
    }
    return text;
  };
  CHECK(manifest::check(list(0), default_rules()).findings.size() == manifest::Budget::kMostPlans + 1);
  CHECK(fixed(list(0)) == list(manifest::Budget::kMostRepairs));
}

TEST_CASE("a fault that is no damage to the layout gets no new parent line") {
  const std::string text = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    image: a\n" +
                           std::string(GENERATE("    securityContext:\n      capabilities: {add: IPC_LOCK}\n",
                                                "    resources:\n      limits:\n        cpu: 1\n        cpu: 2\n",
                                                "metadata:\n  labels:\n    a.io/b: c\n    a.io/b: d\n",
                                                "metadata:\n  labels:\n    a.io/b: c\n    a.io/d: e/f\n"));
  CHECK(manifest::check(text, default_rules()).findings.size() == 1);
  CHECK(fixed(text) == text);
}

TEST_CASE("moves in many pod sets are proved together, within the budget", "[repair]") {
  const auto jobset = [](std::string_view metadata) {
    std::string text = "apiVersion: jobset.x-k8s.io/v1alpha2\nkind: JobSet\nspec:\n  replicatedJobs:\n";
    for (int role = 0; role < 50; ++role) {
      text += fmt::format("  - template:\n      spec:\n        template:\n          metadata:\n{}", metadata);
    }
    // So large that a parse for each move would spend the budget.
    return text + "# " + std::string(1 << 20, 'x') + '\n';
  };
  const std::string entry = "              k8s.v1.cni.cncf.io/networks: fast\n";
  const std::string faulty = jobset("            labels:\n" + entry);
  const auto findings = manifest::check(faulty, default_rules()).findings;
  CHECK(std::ranges::count_if(findings, &manifest::PlacedFinding::repairable) == 50);
  const bool repaired = fixed(faulty) == jobset("            annotations:\n" + entry);
  CHECK(repaired);
}

TEST_CASE("a duplicate is an error where it loses something", "[repair]") {
  const auto severity = [](const std::string& labels) {
    const manifest::Examination found = manifest::check(job_text("  labels: " + labels), default_rules());
    REQUIRE(found.findings.size() == 1);
    CHECK(found.findings[0].finding.path.text() == "metadata.labels[a]");
    return std::pair(found.findings[0].finding.severity, found.objects.at(0).decision.verdict);
  };
  CHECK(severity("{a: b, a: b}") == std::pair(Severity::kWarning, Verdict::kWarn));
  CHECK(severity("{a: b, a: c}") == std::pair(Severity::kError, Verdict::kDeny));
}

}  // namespace usher::testing
