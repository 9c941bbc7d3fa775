#include "base/file.h"
#include "tests/inspect/folder.h"

namespace usher::tests {
namespace {

// A repository with one old fault: a number where a variable's text belongs.
class OldRepository : public Folder {
 public:
  OldRepository() {
    write("job.yaml", faulty);
    write(".usher.yaml", "baseline: known.json\n");
    REQUIRE(check({"."}, {.write_baseline = path("known.json")}).empty());
  }

  const std::string faulty = job_in("a") + "          env:\n            - {name: OLD, value: 1}\n";
};

TEST_CASE_METHOD(OldRepository, "a finding stays known when lines and items are added before it", "[baseline]") {
  write("job.yaml", "# A comment.\n" + replaced(faulty, "env:\n", "env:\n            - {name: A, value: a}\n"));
  CHECK(check({"."}).empty());
  CHECK(check({"job.yaml"}, {.isolated = true}).size() == 1);
}

TEST_CASE_METHOD(OldRepository, "the same rule in another field or object is new", "[baseline]") {
  const auto [from, to] = GENERATE(table<std::string, std::string>({{"OLD", "NEW"}, {"name: train", "name: tune"}}));
  write("job.yaml", replaced(faulty, from, to));
  CHECK(check({"."}).size() == 1);
  write("job.yaml", faulty + "---\n" + replaced(faulty, from, to));
  CHECK(check({"."}).size() == 1);
}

TEST_CASE_METHOD(OldRepository, "a file that moves keeps its findings, and a copy does not", "[baseline]") {
  write("a/copy.yaml", faulty);
  for (const char* name : {".", "a"}) CHECK_THAT(check({name}).at(0), testing::says("a/copy.yaml"));
  std::filesystem::remove(path("job.yaml"));
  CHECK(check({"."}).empty());
}

TEST_CASE_METHOD(OldRepository, "writing it for some files keeps what it knows of the others", "[baseline]") {
  write("broken.yaml", replaced(job_in("a"), "restartPolicy: Never", "restartPolicy: \"secret"));
  CHECK(check({"broken.yaml"}, {.write_baseline = path("known.json")}).empty());
  CHECK(check({"."}).empty());
  CHECK_THAT(read_file(path("known.json")), !testing::says("secret"));

  write("job.yaml", job_in("a"));
  CHECK(inspect::files::run({.paths = {path(".")}}).baseline.gone == 1);
  check({"."}, {.write_baseline = path("known.json")});
  CHECK_THAT(read_file(path("known.json")), !testing::says("OLD"));
}

TEST_CASE_METHOD(OldRepository, "a file that is no baseline is neither used nor overwritten", "[baseline]") {
  CHECK_THROWS_WITH(check({"."}, {.write_baseline = path("job.yaml")}), testing::says("is no baseline"));
  CHECK(read_file(path("job.yaml")) == faulty);
  std::filesystem::remove(path("known.json"));
  CHECK_THROWS_WITH(check({"."}), testing::says("known.json: No such file"));
}

}  // namespace
}  // namespace usher::tests
