#include <fmt/format.h>

#include "base/json.h"
#include "base/placeholder.h"
#include "tests/manifest/support.h"
#include "tests/support/catch.h"

namespace usher::testing {
namespace {

manifest::Rules rules_for(bool in_folder) {
  static const Policy policy;
  static const ClusterView view;
  manifest::Rules rules = default_rules();
  rules.judge = [](const Value& object, manifest::Unfinished text) {
    return validators::decide(
        {.object = &object, .has_placeholders = text.has_placeholders, .is_partial = text.is_partial}, {policy, view});
  };
  rules.text.has_placeholders = in_folder;
  return rules;
}

std::string rules_broken(const std::string& text, bool in_folder = true) {
  std::vector<std::string_view> rules;
  for (const auto& placed : manifest::check(text, rules_for(in_folder)).findings) rules.push_back(placed.finding.rule);
  return fmt::format("{}", fmt::join(rules, " "));
}

std::string fixed_in_folder(const std::string& text) {
  return manifest::edited(text, manifest::find_repairs(text, rules_for(true)).edits);
}

std::string job_template(std::string_view metadata, std::string_view container = "", std::string_view spec = "") {
  return fmt::format(
      "apiVersion: batch/v1\nkind: Job\nmetadata:\n{}spec:\n{}  template:\n    spec:\n      restartPolicy: Never\n"
      "      containers:\n      - name: main\n        image: trainer:1\n{}",
      metadata, spec, container);
}

}  // namespace

TEST_CASE("a placeholder is unknown in a folder, and hides no other fault", "[template]") {
  const std::string placeholder =
      GENERATE("{{ x }}", "{ { x } }", "${X}", "$(X)", "$X", "%{x}", "<x>", "< your name >", "<%= x %>", "{user}",
               "{0}", "{job.name}", "{index:03d}", "a-{}", "%s", "%d", "a-%03d", "%(name)s", "__INDEX__", "a-__index__",
               "@NAME@", "@@name@@", "((name))", "[[ .name ]]", "JOBNAME", "a-INDEX", "%%NAME%%", "MODEL_NAME-web",
               "RELEASE-NAME-x", "CHANGEME", "ko://example.com/cmd/train", "...");
  CAPTURE(placeholder);
  const auto job = [&](std::string_view team) {
    return job_template(fmt::format("  name: {}\n  labels:\n    team: {}\n", placeholder, team),
                        fmt::format("        resources:\n          limits:\n            cpu: {}\n", placeholder),
                        fmt::format("  parallelism: {}\n", placeholder));
  };
  CHECK(rules_broken(job("ml")).empty());
  CHECK_FALSE(rules_broken(job("ml"), false).empty());
  CHECK(fixed_in_folder(job("ml")) == job("ml"));
  CHECK(rules_broken(job("7")) == "structure/not-a-string");
  CHECK(fixed_in_folder(job("7")) == job("\"7\""));
}

TEST_CASE("ordinary text is no placeholder", "[template]") {
  const std::string text =
      GENERATE("NVIDIA-A100-SXM4-80GB", "A100_80GB", "My_Job", "TRAIN", "{}", "{a: b}", "{cpu:1}", "50%", "a%2fb",
               "a__b", "NCCL_DEBUG=INFO", "me@example.com", "$5", "a <= b", "NO_SCHEDULE", "[[ -f a ]]", "((1 + 2))");
  CAPTURE(text);
  CHECK_FALSE(find_placeholder(text));
}

TEST_CASE("a kind's own brackets make nothing else unknown", "[template]") {
  CHECK(find_placeholder("a-{{inputs.x}}", {"{{", "}}"}) == "{{inputs.x}}");
  CHECK_FALSE(find_placeholder("MODEL_NAME", {"{{", "}}"}));
  CHECK_FALSE(find_placeholder("a-{x}-$X", {"{{", "}}"}));
}

TEST_CASE("capitals and scripts hide no fault of a plain file", "[template]") {
  const std::string container =
      GENERATE("        env:\n        - NCCL_DEBUG=INFO\n", "        env:\n        - NCCL_DEBUG\n",
               "        CUDA_HOME: /cuda\n", "        imagePullPolicy: IF_NOT_PRESENT\n",
               "        args:\n        - |\n          ${COMMAND}\n        volumeMounts:\n        - name: data\n");
  const std::string text = job_template("  name: a\n", container);
  CAPTURE(text);
  CHECK_FALSE(rules_broken(text).empty());
  CHECK(rules_broken(text) == rules_broken(text, false));
}

TEST_CASE("a capability is no placeholder", "[template]") {
  const Document container = parse_json(R"({"capabilities": {"add": ["SYS_ADMIN"]}, "args": ["SYS_ADMIN"]})");
  const UnknownText unknown(container.root());
  CHECK_FALSE(unknown.is_value(*container.root().at("capabilities.add").items().begin()));
  CHECK(unknown.is_value(*container.root()["args"].items().begin()));
}

TEST_CASE("what another program completes is no error in a folder", "[template]") {
  const std::string for_ytt = job_template("  name: a\n  labels:\n    team: #@ data.values.team\n");
  CHECK(rules_broken(for_ytt).empty());
  CHECK_FALSE(rules_broken(for_ytt, false).empty());
  CHECK(rules_broken(job_template("  name: a\n", "        args:\n        - |\n          a\n{more}\n          b\n"))
            .empty());
  const std::string for_spark = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {nodeSelector: {a: b}}\n";
  CHECK(manifest::check(for_spark, rules_for(true)).findings.at(0).finding.severity == Severity::kWarning);
  CHECK(manifest::check(for_spark, rules_for(false)).findings.at(0).finding.severity == Severity::kError);
}

TEST_CASE("no repair crosses a directive, takes its parent away or quotes a placeholder", "[template]") {
  const std::string metadata = GENERATE(
      "  annotations:\n    kueue.x-k8s.io/queue-name: q\n    {{- toYaml .Values.more | nindent 4 }}\n",
      "  annotations:\n    kueue.x-k8s.io/queue-name: q\n    ${MORE}\n",
      "  annotations:\n    a.io/b: c\n  annotations:\n    %s\n",
      "{{ if .a }}\n  labels:\n    a: b\n{{ else }}\n  annotations:\n    kueue.x-k8s.io/queue-name: q\n{{ end }}\n",
      "  annotations:\n%{ if a }\n  a.io/b: c\n%{ endif }\n", "  {{- /* two\n  lines */}}\n  labels:\n  a.io/b: c\n",
      "  annotations:\n    a.io/b: *{{ .x | quote }}\n",
      "{{ if .a }}\nspec: {}\n{{ else }}\napiVersion: v1\nkind: Pod\nmetadata:\n  name: b\n{{ end }}\n");
  const std::string text = job_template("  name: a\n" + metadata);
  CHECK(fixed_in_folder(text) == text);
}

TEST_CASE("a letter that stands for a quantity is not quoted", "[template]") {
  const std::string text = job_template("  name: a\n", "        resources: {limits: {cpu: N}}\n");
  CHECK(fixed_in_folder(text) == text);
}

TEST_CASE("a value between directives is still repaired", "[template]") {
  const auto job = [](std::string_view value) {
    return job_template(fmt::format("  name: a\n  labels:\n{{% if a %}}\n    a: {}\n{{% endif %}}\n", value));
  };
  CHECK(fixed_in_folder(job("1.10")) == job("\"1.10\""));
}

}  // namespace usher::testing
