#include <sstream>

#include "inspect/json.h"
#include "inspect/lsp/completion.h"
#include "inspect/lsp/open_file.h"
#include "inspect/lsp/positions.h"
#include "inspect/lsp/server.h"
#include "manifest/repair/remedy_text.h"
#include "tests/inspect/folder.h"

namespace usher::tests {
namespace {

using inspect::Json;

std::string framed(const std::string& body) { return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body); }

std::vector<Json> answers_to(const Lines& messages) {
  std::stringstream in;
  std::ostringstream out;
  for (const std::string& message : messages) in << framed(message);
  inspect::lsp::serve({}, in, out);
  std::vector<Json> answers;
  const std::string text = out.str();
  for (std::size_t at = 0; (at = text.find("\r\n\r\n", at)) != std::string::npos; ++at) {
    answers.push_back(Json::parse(text.substr(at, text.find("Content-Length", at) - at)));
  }
  return answers;
}

class Editor : public Folder {
 public:
  Editor() {
    write("cluster.txt", queue_with("research", 8));
    write(".usher.yaml", "cluster: cluster.txt\n");
  }

  Lines rules_in(const std::string& name, const std::string& text) {
    workspace_.forget_files();
    Lines rules;
    const Json shown = inspect::lsp::OpenFile("file://" + path(name), {{"text", text}}).diagnostics(workspace_);
    for (const Json& one : shown["diagnostics"]) rules.push_back(one.value("code", one["message"].get<std::string>()));
    return rules;
  }

 private:
  inspect::lsp::Workspace workspace_{{}};
};

TEST_CASE("columns count UTF-16 units, and any line end ends a line", "[lsp]") {
  const std::string_view text = "a\r\nb\ré🚀x\n";
  const inspect::lsp::Positions positions(text);
  const Json range = positions.range(text.find('b'), text.find('x'));
  CHECK(range.dump() == R"({"start":{"line":1,"character":0},"end":{"line":2,"character":3}})");
  CHECK(positions.offset_of(range["end"]) == text.find('x'));
  CHECK(positions.offset_of({{"line", 0}, {"character", 9}}) == 1);
  CHECK(positions.offset_of({{"line", 9}, {"character", 0}}) == text.size());
}

TEST_CASE("a bad message gets an error, and the server goes on", "[lsp]") {
  const std::vector<Json> answers = answers_to({
      "{",
      std::string(100'000, '[') + std::string(100'000, ']'),
      R"({"id": 1, "method": "absent"})",
      R"({"method": "textDocument/didChange", "params": 7})",
      R"({"id": 2, "method": "textDocument/hover", "params": {"textDocument": {"uri": "file:///closed"}}})",
      R"({"id": 3, "method": "shutdown"})",
      R"({"id": 4, "method": "initialize"})",
      R"({"method": "exit"})",
      R"({"id": 5, "method": "shutdown"})",
  });
  std::vector<int> codes(answers.size());
  std::ranges::transform(answers, codes.begin(),
                         [](const Json& one) { return one.value("/error/code"_json_pointer, 0); });
  CHECK(codes == std::vector{-32700, -32700, -32601, -32602, 0, -32600});
  std::istringstream huge("Content-Length: 99999999999\r\n\r\n{}");
  std::ostringstream out;
  CHECK_THROWS_WITH(inspect::lsp::serve({}, huge, out), testing::says("Content-Length"));
}

TEST_CASE_METHOD(Editor, "an open file is judged as a check of its folder would judge it", "[lsp]") {
  CHECK(rules_in("job.yaml", job_in("fresh")) == Lines{"queue/unknown"});
  CHECK(rules_in("job.yaml", job_in("fresh") + "---\n" + queue_with("fresh", 8)).empty());
  CHECK(rules_in("job.yaml", job_in("{{ queue }}")).empty());
  CHECK(rules_in("playbook.yaml", "a: b: c\n").empty());
  write("chart/Chart.yaml", "name: a\n");
  CHECK(rules_in("chart/templates/job.yaml", job_in("fresh")).empty());
  write("queues/queue.yaml", queue_with("fresh", 8));
  CHECK(rules_in("job.yaml", job_in("fresh")).empty());
}

TEST_CASE_METHOD(Editor, "a changed snapshot is read again, and a broken one is shown", "[lsp]") {
  CHECK(rules_in("job.yaml", job_in("research", 16)) == Lines{"queue/exceeds-quota"});
  const auto rewrite = [&](const std::string& text) {
    const auto before = std::filesystem::last_write_time(path("cluster.txt"));
    std::filesystem::last_write_time(write("cluster.txt", text), before + std::chrono::seconds(1));
  };
  rewrite("a: b: c\n");
  CHECK_THAT(rules_in("job.yaml", job_in("research", 16)).at(0), testing::says("not checked"));
  rewrite(queue_with("research", 16));
  CHECK(rules_in("job.yaml", job_in("research", 16)).empty());
}

TEST_CASE("completion offers what the cluster and the policy have", "[lsp]") {
  const Folder folder;
  const std::string cluster = queue_with("research", 8) + R"(---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: Topology, metadata: {name: t}, spec: {levels: [{nodeLabel: example.com/rack}]}}
---
{apiVersion: v1, kind: Node, metadata: {name: a, labels: {pool: gpu}}}
)";
  const std::string policy = "{apiVersion: usher.internal/v1alpha1, kind: Policy, queues: {tree: [{name: vision}]}}";
  const inspect::Checker checker({.inputs = {.policy_file = folder.write("policy.yaml", policy),
                                             .cluster = {.files = {folder.write("cluster.yaml", cluster)}}}});
  const auto [typed, offered] = GENERATE(table<std::string, std::string>({
      {"labels:\n  kueue.x-k8s.io/queue-name: re", "research"},
      {"{\"kueue.x-k8s.io/queue-name\": \"", "research"},
      {"namespace: other\nlabels:\n  kueue.x-k8s.io/queue-name: ", ""},
      {"namespace: other\n---\nkueue.x-k8s.io/queue-name: ", "research"},
      {"usher.internal/queue: ", "root.vision"},
      {"kueue.x-k8s.io/podset-required-topology: ", "example.com/rack"},
      {"nodeSelector:\r\n  # why\r\n  a: b\r\n  p", "pool"},
      {"nodeSelector:\n  pool: ", "gpu"},
      {"nodeSelector: {a: b, pool: ", "gpu"},
      {"nodeSelector:\n  a: b\nlabels:\n  pool: ", ""},
      {"nodeAffinity:\n  matchExpressions:\n  - key: ", "pool"},
      {"nodeAffinity:\n  - key: pool\n    values: [cpu, ", "gpu"},
      {"nodeAffinity:\n  - key: pool\n    values:\n    - ", "gpu"},
  }));
  CAPTURE(typed);
  std::string choices;
  for (const auto& [choice, about] : inspect::lsp::complete(typed, typed.size(), checker).choices) choices += choice;
  CHECK(choices == offered);
}

TEST_CASE("a remedy becomes an edit that keeps the text around it", "[lsp]") {
  using Action = FieldEdit::Action;
  const FieldPath spec = FieldPath().child("spec");
  const FieldPath list = spec.child("list");
  const auto [before, edit, after] = GENERATE_COPY(table<std::string, FieldEdit, std::string>({
      {"\n  a: 1  # why\n", {Action::kSet, spec.child("a"), "2"}, "\n  a: 2  # why\n"},
      {"\n  a: '1'", {Action::kSet, spec.child("a"), "\"x\""}, "\n  a: \"x\""},
      {"\n  a: {{ n }}\n", {Action::kSet, spec.child("b").child("c"), "\"8\""}, "\n  a: {{ n }}\n  b:\n    c: \"8\"\n"},
      {" {a: 1}\n", {Action::kSet, spec.child("b"), "2"}, " {a: 1, b: 2}\n"},
      {"\n  a:\n  b: 1\n", {Action::kSet, spec.child("a"), "2"}, "\n  a: 2\n  b: 1\n"},
      {"\r\n  a: 1\r\n",
       {Action::kAppend, list, R"({"k":"v","e":"f"})"},
       "\r\n  a: 1\r\n  list:\r\n    - k: v\r\n      e: f\r\n"},
      {"\n  list:\n  - a\n  b: 1\n", {Action::kAppend, list, R"({"k":"v"})"}, "\n  list:\n  - a\n  - k: v\n  b: 1\n"},
      {"\n  list: [a]\n", {Action::kAppend, list, "\"b\""}, "\n  list: [a, b]\n"},
      {"\n  a: 1\n  b: 2\n", {Action::kRemove, spec.child("a")}, "\n  b: 2\n"},
      {"\n  a: 1\n", {Action::kRemove, spec.child("a")}, " {}\n"},
      {"\n  list:\n  - a: 1\n    b: 2\n  - c\n", {Action::kRemove, list.item(0)}, "\n  list:\n  - c\n"},
      {"\n  list: [a, b]\n", {Action::kRemove, list.item(1)}, "\n  list: [a]\n"},
      {"\n  a: 1\n", {Action::kRename, spec.child("a"), "", "b"}, "\n  b: 1\n"},
      {"\n  a: &same 1\n  b: *same\n", {Action::kSet, spec.child("a"), "2"}, "no edit"},
  }));
  const std::string head = "kind: Other\n---\nkind: Job\nmetadata: {name: a}\nspec:";
  const manifest::PlacedFinding placed{.begin = head.size(), .object = "Job a"};
  const std::optional<manifest::Edit> made = manifest::edit_for_remedy(head + before, placed, {.edits = {edit}});
  CHECK((made ? manifest::edited(head + before, {&*made, 1}).substr(head.size()) : "no edit") == after);
}

}  // namespace
}  // namespace usher::tests
