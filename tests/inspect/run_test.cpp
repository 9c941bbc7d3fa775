#include <algorithm>

#include "base/file.h"
#include "cluster/files.h"
#include "inspect/files/write.h"
#include "tests/inspect/folder.h"

namespace usher::tests {
namespace {

TEST_CASE("each file gets its own nearest settings", "[run]") {
  const Folder folder;
  folder.write("a/.usher.yaml", "ignore: [structure]\n");
  folder.write("b/.usher.yaml", "exclude: [old.yaml]\n");
  for (const char* name : {"a/job.yaml", "b/job.yaml", "b/old.yaml", "c/old.yaml"}) folder.write(name, job_in("7"));
  const Lines expected{"b/job.yaml structure/not-a-string", "c/old.yaml structure/not-a-string"};
  CHECK(folder.check({"."}) == expected);
  CHECK(folder.check({"a", "b", "c"}) == expected);
  CHECK(folder.check({"a/job.yaml", "b/job.yaml", "c/old.yaml"}) == expected);

  folder.write("b/broken/.usher.yaml", "policy: absent.yaml\n");
  folder.write("b/broken/job.yaml", job_in("a"));
  const Lines found = folder.check({"."});
  REQUIRE(found.size() == 3);
  CHECK_THAT(found.back(), testing::says("absent.yaml: No such file"));
}

TEST_CASE("the files at hand are the release, in any order", "[run]") {
  const Folder folder;
  folder.write("cluster.txt", queue_with("old", 8));
  folder.write(".usher.yaml", "cluster: cluster.txt\n");
  folder.write("team/.usher.yaml", "cluster: ../cluster.txt\n");
  folder.write("team/job.yaml", job_in("fresh"));
  folder.write("queue.yaml", queue_with("fresh", 8));
  CHECK(folder.check({"team/job.yaml"}) == Lines{"team/job.yaml queue/unknown"});
  CHECK(folder.check({"team/job.yaml", "queue.yaml"}).empty());
  CHECK(folder.check({"queue.yaml", "team/job.yaml"}).empty());

  folder.write("team/.usher.yaml", "cluster: other.txt\n");
  folder.write("team/other.txt", queue_with("old", 8));
  CHECK(folder.check({"."}) == Lines{"team/job.yaml queue/unknown"});
}

TEST_CASE("where files define one queue in several ways, the nearest counts", "[run]") {
  const Folder folder;
  folder.write("cluster.txt", queue_with("old", 8));
  folder.write(".usher.yaml", "cluster: cluster.txt\n");
  for (const auto& [stage, quota] : {std::pair{"dev", 4}, {"prod", 64}, {"staging", 32}}) {
    folder.write(fmt::format("{}/a/queue.yaml", stage), queue_with("team", quota));
    folder.write(fmt::format("{}/jobs/job.yaml", stage), job_in("team", 16));
  }
  Lines stages{"dev", "prod", "staging"};
  do {
    CHECK(folder.check(stages) == Lines{"dev/jobs/job.yaml queue/exceeds-quota"});
  } while (std::ranges::next_permutation(stages).found);
}

TEST_CASE("a patch is a part of an object, however a kustomization names it", "[run]") {
  const Folder folder;
  folder.write("patches/p.yaml", replaced(job_in("a"), "          image: trainer:1\n", ""));
  REQUIRE(folder.check({"."}).size() == 1);
  folder.write("prod/one.yaml", "{apiVersion: builtin, kind: PatchTransformer, path: ../patches/p.yaml}");
  folder.write("prod/many/kustomization.yaml", "resources: [t.yaml]");
  folder.write("prod/many/t.yaml",
               "{apiVersion: builtin, kind: PatchStrategicMergeTransformer, paths: [../patches/p.yaml]}");
  std::filesystem::create_directory_symlink("../patches", folder.path("prod/link"));
  const std::string kustomization = GENERATE(
      as<std::string>(), "patches: [{path: ./../patches/p.yaml, target: {kind: Job}}]", "patches: [../patches/p.yaml]",
      "patchesStrategicMerge: [link/p.yaml]", "transformers: [one.yaml]", "transformers: [many]",
      "transformers:\n  - |\n    kind: PatchTransformer\n    path: ../patches/p.yaml\n",
      "namespace: {{ .Values.name }}\n{{ if .Values.x }}\npatches: [../patches/p.yaml]\n{{ end }}\n");
  folder.write(GENERATE(as<std::string>(), "prod/kustomization.yml", "prod/Kustomization"), kustomization);
  CAPTURE(kustomization);
  CHECK(folder.check({"."}).empty());
  CHECK(folder.check({"patches"}).empty());
  CHECK(folder.check({"patches/p.yaml"}).empty());
}

TEST_CASE("a file that is called a patch is one unless it is a resource, and a patch's name is not judged", "[run]") {
  const Folder folder;
  const std::string patch = replaced(replaced(job_in("a"), "          image: trainer:1\n", ""), "train", "\"*\"");
  for (const char* name :
       {"metrics_patch.yaml", "patches/a.yaml", "dispatch.yaml", "other/patch.yaml", "used-patch.yaml"})
    folder.write(name, patch);
  folder.write("kustomization.yaml", "resources: [used-patch.yaml]\n#patches: [metrics_patch.yaml]\n");
  Lines found = folder.check({"."});
  std::erase_if(found, [](const std::string& line) { return line.ends_with("pod/missing-field"); });
  CHECK(found == Lines{"dispatch.yaml pod/invalid", "used-patch.yaml pod/invalid"});
}

TEST_CASE("a resource may lack what a kustomization above it adds, and nothing else", "[run]") {
  const Folder folder;
  const std::string no_selector =
      replaced(replaced(job_in("a"), "batch/v1\nkind: Job", "apps/v1\nkind: Deployment"), "Never", "Always");
  const std::string no_image = replaced(job_in("a"), "          image: trainer:1\n", "");
  const std::string no_volume = job_in("a") + "          volumeMounts: [{name: data-set, mountPath: /a}]\n";
  folder.write("part/kustomization.yaml", "kind: Component\npatches: [{path: p.yaml}]\n");
  folder.write("part/p.yaml", "spec: {template: {spec: {volumes: [{name: data-set, emptyDir: {}}]}}}");
  folder.write("base/kustomization.yaml", "resources: [a.yaml]\n");
  const std::vector<std::pair<std::string, std::string>> rows{
      {no_selector, "commonLabels: {app: a}"},
      {no_selector, "labels: [{pairs: {app: a}, includeSelectors: true}]"},
      {no_image, "patches: [{patch: '[{op: add, path: /spec/template/spec/containers/0/image, value: a}]'}]"},
      {no_volume, "components: [../part]"}};
  for (const auto& [resource, change] : rows) {
    CAPTURE(change);
    folder.write("base/a.yaml", resource);
    folder.write("prod/kustomization.yaml", "resources: [../base]\nimages: [{name: a, newTag: b}]\n");
    CHECK(folder.check({"."}).size() == 1);
    folder.write("prod/kustomization.yaml", "resources: [../base]\n" + change);
    CHECK(folder.check({"."}).empty());
    CHECK(folder.check({"base/a.yaml"}).empty());
    folder.write("base/a.yaml", replaced(resource, "name: main", "name: Main"));
    CHECK(folder.check({"."}) == Lines{"base/a.yaml pod/invalid"});
  }
}

TEST_CASE("among several releases of a CRD, only one that is nearest counts", "[run]") {
  const Folder folder;
  const auto definition = [](std::string_view version) {
    return fmt::format(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: rayjobs.ray.io}}, "
        "spec: {{group: ray.io, names: {{kind: RayJob}}, versions: [{{name: {}, served: true}}]}}}}",
        version);
  };
  folder.write("install/new/crd.yaml", definition("v1"));
  folder.write("install/old/crd.yaml", definition("v1alpha1"));
  for (const char* name : {"a.yaml", "install/new/a.yaml", "install/old/a.yaml", "samples/a.yaml"})
    folder.write(name,
                 "{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: a}, spec: {clusterSelector: {ray.io/cluster: "
                 "a}, entrypoint: a}}");
  CHECK(folder.check({"."}) == Lines{"install/old/a.yaml structure/unknown-kind"});
}

TEST_CASE("a cluster file loads whole, whatever its line ends", "[run]") {
  const Folder folder;
  std::string text = queue_with("team", 8);
  std::ranges::replace(text, '\n', '\r');
  folder.write("cluster.txt", text);
  folder.write(".usher.yaml", "cluster: cluster.txt\n");
  folder.write("job.yaml", job_in("team", 16));
  CHECK(folder.check({"job.yaml"}) == Lines{"job.yaml queue/exceeds-quota"});

  folder.write("cluster.txt", replaced(queue_with("team", 8), "---", "..."));
  CHECK_THAT(folder.check({"job.yaml"}).at(0), testing::says("text follows the end of a document"));
}

TEST_CASE("a snapshot that was cut short anywhere is refused", "[run]") {
  const Folder folder;
  const std::string whole =
      "# Written by `usher snapshot`.\nendsWith: SnapshotEnd\napiVersion: usher.internal/v1alpha1\nkind: Snapshot\n"
      "unknown: []\n---\n" +
      queue_with("team", 8) + "---\napiVersion: usher.internal/v1alpha1\nkind: SnapshotEnd";
  const auto load = [&](std::size_t size) {
    return cluster::read_files(Lines{folder.write("cluster.yaml", whole.substr(0, size))}, "ml");
  };
  CHECK(load(whole.size()).view()->get<LocalQueue>("ml").size() == 1);
  for (std::size_t size = 0; size < whole.size(); ++size) CHECK_THROWS(load(size));
  CHECK_THROWS_WITH(load(whole.rfind("---")), testing::says("cut short"));
}

TEST_CASE("a file is written only if it still holds what was read", "[run]") {
  const Folder folder;
  const std::string path = folder.path("a.yaml");
  CHECK_THROWS(inspect::files::write(path, "new", "deleted since"));
  inspect::files::write(path, "first");
  CHECK_THROWS_WITH(inspect::files::write(path, "new", "other"), testing::says("was changed"));
  CHECK(read_file(path) == "first");
  std::filesystem::create_hard_link(path, folder.path("b.yaml"));
  inspect::files::write(path, "new", "first");
  CHECK(read_file(folder.path("b.yaml")) == "new");
}

}  // namespace
}  // namespace usher::tests
