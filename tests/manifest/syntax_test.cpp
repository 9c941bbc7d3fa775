#include <fmt/core.h>

#include "base/file.h"
#include "tests/manifest/support.h"
#include "tests/support/catch.h"

namespace usher::testing {
namespace {

constexpr std::string_view kPodHead = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n";
constexpr std::size_t kPodHeadLines = 4;

struct SyntaxRow {
  std::string broken;
  std::size_t line;
  std::string cause;
  std::string repaired;  // empty if it must be left alone
};

}  // namespace

TEST_CASE("a syntax fault is named, placed, and repaired if its meaning is evident", "[syntax]") {
  // clang-format off
  const SyntaxRow row = GENERATE(values<SyntaxRow>({
      {"  labels: app: web\n", 1, "its first entry are on one line", "  labels:\n    app: web\n"},
      {"  labels: app: web  # why\n    b: c", 1, "on one line", "  labels:\n    app: web  # why\n    b: c"},
      {"  labels: &all app: web\n", 1, "on one line", "  labels: &all\n    app: web\n"},
      {"  labels:    a: b    c: d    e: f\n", 1, "on one line", "  labels:\n    a: b\n    c: d\n    e: f\n"},
      {"  labels:\n    a: b c: d\n", 2, "on one line", "  labels:\n    a: b\n    c: d\n"},
      {"  annotations: a.io/b: fix: it\n", 1, "on one line", "  annotations:\n    a.io/b: \"fix: it\"\n"},
      {"spec:\n  containers: - name: c\n    image: i\n", 2, "first item", "spec:\n  containers:\n  - name: c\n    image: i\n"},
      {"  annotations:\n    a.io/b: | text\n", 2, "block starts", "  annotations:\n    a.io/b: |\n      text\n"},
      {"  labels:a: b\n    c: d\n", 1, "its first entry", "  labels:\n    a: b\n    c: d\n"},
      {"spec: nodeSelector: a: b\n", 1, "its first entry", "spec:\n  nodeSelector:\n    a: b\n"},
      {"---apiVersion: v1\nkind: Service\n", 1, "on one line", "---\napiVersion: v1\nkind: Service\n"},

      {"spec:\n  serviceAccount: s\n    disk: ssd\n  containers: []\n", 3, "\"nodeSelector:\" line is missing",
       "spec:\n  serviceAccount: s\n  nodeSelector:\n    disk: ssd\n  containers: []\n"},
      {"spec:\n  containers: []\n  restartPolicy: Never\n  - key: gpu\n    operator: Exists\n", 4, "\"tolerations:\"",
       "spec:\n  containers: []\n  restartPolicy: Never\n  tolerations:\n  - key: gpu\n    operator: Exists\n"},
      {"    app: web\n", 1, "\"labels:\"", "  labels:\n    app: web\n"},
      {"    prometheus.io/scrape: \"true\"\n", 1, "\"annotations:\"", "  annotations:\n    prometheus.io/scrape: \"true\"\n"},
      {"spec:\n  containers:\n  - name: a\n    args:\n    - |\n       run    resources:\n      limits: {}\n", 7, "not indented enough", ""},
      {"    example.com/x: z\n", 1, "line is missing", ""},
      {"    namespace: ml\n", 1, "does not line up", "  namespace: ml\n"},
      {"  labels:\n    a: b\n   c: d\n", 3, "does not line up", "  labels:\n    a: b\n    c: d\n"},
      {"  labels:\n    a: b\n   namespace: ml\n", 3, "does not line up", "  labels:\n    a: b\n  namespace: ml\n"},
      {"  labels:\n    a: b\n  c: d\n    e: f\n", 3, "does not line up", "  labels:\n    a: b\n    c: d\n    e: f\n"},
      {"  labels:\n    a: b\nc: d\ne: f\n  namespace: ml\n", 3, "does not line up", "  labels:\n    a: b\n    c: d\n    e: f\n  namespace: ml\n"},
      {"  annotations: {}\n    a.io/b: c\n", 1, "written as {}", "  annotations:\n    a.io/b: c\n"},
      {"  annotations: {a.io/d: e}\n    a.io/b: c\n", 2, "a.io/b", ""},
      {"  labels:\n    - a: b\n    c: d\n", 2, "has a dash", "  labels:\n    a: b\n    c: d\n"},
      {"spec:\n  containers:\n  - name: a\n    image: i\n  name: b\n    image: i\n", 5, "dash is missing",
       "spec:\n  containers:\n  - name: a\n    image: i\n  - name: b\n    image: i\n"},
      {"status:\n  a:\n    b: 1\n   c: 2\n", 4, "does not line up", ""},

      {"\tlabels:\n\t\ta: b\n", 1, "1 more are indented with a tab", "  labels:\n    a: b\n"},
      {"  labels:\n\t\n    a: b\n", 2, "a tab", "  labels:\n\n    a: b\n"},
      {"  annotations:\n    a.io/b: |\n      if x:\n\trun\n      stop\n", 4, "a tab", ""},

      {"  annotations:\n    a.io/b: say \"hi\": now # why\n", 2, "holds a colon", "  annotations:\n    a.io/b: 'say \"hi\": now' # why\n"},
      {"  annotations:\n    a.io/b: fix: see #12\n", 2, "holds a colon", ""},
      {"  annotations:\n    a.io/b: note: it\n      goes on\n", 2, "holds a colon", "  annotations:\n    a.io/b: \"note: it\n      goes on\"\n"},
      {"  annotations:\n    a.io/b: {\"cut\": 1\n", 2, "never closed", ""},
      {"  annotations:\n    a.io/b: */5 * * * *\n", 2, "starts with \"*\"", "  annotations:\n    a.io/b: \"*/5 * * * *\"\n"},
      {"  annotations:\n    a.io/b: @team\n", 2, "starts with \"@\"", "  annotations:\n    a.io/b: \"@team\"\n"},
      {"  annotations:\n    a.io/b: [WIP] try\n", 2, "closing bracket", "  annotations:\n    a.io/b: \"[WIP] try\"\n"},
      {"  annotations:\n    a.io/b: 'it's'\n", 2, "same quote mark", "  annotations:\n    a.io/b: \"it's\"\n"},
      {"  annotations:\n    a.io/b: \"{\"a\": 1}\"\n", 2, "same quote mark", "  annotations:\n    a.io/b: '{\"a\": 1}'\n"},
      {"  annotations:\n    a.io/b: \"\\d+\"\n", 2, "no escape", "  annotations:\n    a.io/b: '\\d+'\n"},
      {"  labels:\n    a: \"b\n    c: \"d\"\n", 2, "never closed", "  labels:\n    a: \"b\"\n    c: \"d\"\n"},
      {"  labels:\n    a: \"b'\n", 2, "never closed", "  labels:\n    a: \"b\"\n"},
      {"  finalizers: [a, b\nspec: {}\n", 1, "never closed", "  finalizers: [a, b]\nspec: {}\n"},
      {"  labels:\n    a: \"b\",\n", 2, "a comma follows", "  labels:\n    a: \"b\"\n"},

      {"  labels:\n    a:b\n    c: d\n", 2, "no space follows the colon", "  labels:\n    a: b\n    c: d\n"},
      {"  labels:\n    a: b\n    c=d\n", 3, "\"=\"", "  labels:\n    a: b\n    c: d\n"},
      {"  namespace:\u00A0ml\n", 1, "no-break space", "  namespace: ml\n"},
      {"status:\n  a:\n    b: 1\n    c:2\n", 4, "no space follows the colon", "status:\n  a:\n    b: 1\n    c: 2\n"},
      {"  labels\n    a: b\n", 1, "colon is missing", "  labels:\n    a: b\n"},

      {"  labels:\n    a: {{ run }}\n", 2, "\"{{ run }}\" was never filled in", ""},
      {"  labels:\n    {{- include \"labels\" . | nindent 4 }}\n", 2, "never rendered", ""},
      {"```\nspec: {}\n", 1, "Markdown", "spec: {}\n"},
      {"<<<<<<< HEAD\n  labels: {}\n=======\n", 1, "merge conflict", ""},
      {"  labels: *common\n", 1, "no anchor \"&common\"", ""},
      {"  labels:\n    a: \x1b[31mb\n", 2, "U+001B", ""},
  }));
  // clang-format on
  const std::string text = std::string(kPodHead) + row.broken;
  CAPTURE(text);
  const auto findings = manifest::check(text, default_rules()).findings;
  REQUIRE_FALSE(findings.empty());
  CHECK(findings[0].finding.rule == "structure/syntax");
  CHECK(findings[0].finding.severity == Severity::kError);
  CHECK(findings[0].place.line == kPodHeadLines + row.line);
  CHECK_THAT(findings[0].finding.message, says(row.cause));
  CHECK(findings[0].repairable == !row.repaired.empty());
  CHECK(fixed(text) == std::string(kPodHead) + (row.repaired.empty() ? row.broken : row.repaired));
}

TEST_CASE("reading goes on past a fault that cannot be repaired", "[syntax]") {
  const std::string text =
      std::string(kPodHead) + "  labels:\n    run: {{ id }}\n    n1: 1\n  annotations: a.io/b: c\n";
  std::vector<std::size_t> lines;
  for (const manifest::PlacedFinding& placed : manifest::check(text, default_rules()).findings) {
    lines.push_back(placed.place.line);
  }
  CHECK(lines == std::vector<std::size_t>{6, 7, 8});
  CHECK(fixed(text) ==
        std::string(kPodHead) + "  labels:\n    run: {{ id }}\n    n1: \"1\"\n  annotations:\n    a.io/b: c\n");
}

TEST_CASE("no entry is moved on the strength of a guess", "[syntax]") {
  const std::string text =
      std::string(kPodHead) + "  annotations:\n    kueue.x-k8s.io/queue-name: q\nstatus:\n  a:\n    b: 1\n   c: 2\n";
  CHECK(manifest::check(text, default_rules()).findings.size() == 2);
  CHECK(fixed(text) == text);
}

TEST_CASE("nothing is written into a document that never parses", "[syntax]") {
  const std::string hopeless = std::string(kPodHead) + "  labels: a: b\n  annotations: *lost\n";
  CHECK(fixed(hopeless + "---\n" + std::string(kPodHead) + "  labels: a: b\n") ==
        hopeless + "---\n" + std::string(kPodHead) + "  labels:\n    a: b\n");
}

TEST_CASE("text that kubectl drops in silence is reported", "[syntax]") {
  const auto findings = manifest::check(std::string(kPodHead) + "...\nkind: Job\n", default_rules()).findings;
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].finding.severity == Severity::kWarning);
  CHECK(findings[0].place.line == 6);
  CHECK(fixed("  " + std::string(kPodHead)) == kPodHead);
}

TEST_CASE("a lost comma in JSON is put back", "[syntax]") {
  CHECK(fixed("{\n  \"apiVersion\": \"v1\"\n  \"kind\": \"Pod\"\n}") ==
        "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"Pod\"\n}");
}

TEST_CASE("faults far down a long list are repaired like the first", "[syntax]") {
  std::string broken = "apiVersion: v1\nkind: List\nitems:\n";
  std::string sound = broken;
  for (int item = 0; item < 30; ++item) {
    const std::string head =
        fmt::format("- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: p{}\n    labels:", item);
    broken += head + (item % 2 == 0 ? " app: web\n" : "\n\tapp: web\n");
    sound += head + "\n      app: web\n";
  }
  CHECK(fixed(broken) == sound);
}

TEST_CASE("correction ends when two repairs undo each other", "[syntax]") {
  const std::string text = read_file(USHER_SOURCE_DIR "/tests/fuzz/seeds/manifest/repairs-undo-each-other");
  CHECK(manifest::check(text, default_rules()).findings.size() < 10);
  CHECK(fixed(text) == text);
}

TEST_CASE("one document gets 100 repairs at most", "[syntax]") {
  std::string text = std::string(kPodHead) + "  annotations:\n";
  for (int entry = 0; entry < 120; ++entry) text += fmt::format("    a.io/k{}: to do: this\n", entry);
  CHECK(manifest::find_repairs(text, default_rules()).repaired.size() == 100);
}

}  // namespace usher::testing
