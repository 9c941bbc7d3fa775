#include <fmt/format.h>

#include "policy/yarn.h"
#include "tests/support/catch.h"
#include "tests/validators/placement_support.h"

namespace usher::validators::placing {
namespace {

policy::ImportedPolicy imported(const std::vector<std::pair<std::string, std::string>>& properties) {
  std::string xml = "<configuration>";
  for (const auto& [name, value] : properties) {
    xml += fmt::format("<property><name>yarn.scheduler.capacity.{}</name><value>{}</value></property>", name, value);
  }
  return policy::import_yarn(xml + "</configuration>", "c.xml");
}

TEST_CASE("an imported policy gives YARN's answers", "[placement][yarn]") {
  World world(policy::import_yarn(sample("capacity-scheduler.xml"), "sample").text);
  check_rows(world, {
                        {asking("root.analytics.batch"), "sam", "placed root.analytics.batch"},
                        {asking("adhoc"), "uma analysts", "placed root.analytics.adhoc"},
                        {asking("batch"), "sam eng", "ambiguous"},
                        {asking("root.Analytics.adhoc"), "sam", "unknown"},
                        {asking("root.engineering"), "raj eng", "not-a-leaf"},
                        {asking("reports"), "sam", "stopped root.archive.reports"},
                        {asking("training"), "raj eng", "placed root.engineering.training [gpu]"},
                        {asking("root.engineering.batch"), "raj eng", "placed root.engineering.batch"},
                        {asking("root.engineering.batch"), "mira", "forbidden root.engineering.batch"},
                        {asking("root.analytics.batch"), "olga platform", "placed root.analytics.batch"},
                        {asking("root.engineering.batch"), "eng staff", "forbidden root.engineering.batch"},
                        {asking(""), "mira analysts", "placed root.engineering.training [gpu]"},
                        {asking(""), "uma staff analysts", "placed root.analytics.adhoc"},
                        {asking(""), "batch staff", "placed root.users.batch"},
                        {asking(""), "li.wei staff", "placed root.users.li_dot_wei"},
                        {asking(""), "ivo interns", "placed root.default"},
                        {asking(""), "batch interns eng", "placed root.engineering.batch"},
                    });
}

TEST_CASE("an import names each difference, in the policy too", "[yarn]") {
  const policy::ImportedPolicy import = policy::import_yarn(sample("capacity-scheduler.xml"), "sample");
  const std::string named = fmt::format("{}", fmt::join(import.differences, "\n"));
  for (const auto* part : {"\"default\" counts as no name", "without \"root.\"",
                           "root.users: in YARN the leaves created under it take work only through a mapping"}) {
    CHECK_THAT(named, testing::says(part));
    CHECK_THAT(import.text, testing::says(part));
  }
}

TEST_CASE("what a policy cannot say of YARN is not refused", "[placement][yarn]") {
  const auto import = imported({{"root.queues", "default,a,dyn,yes,2024"},
                                {"root.acl_submit_applications", " "},
                                {"root.dyn.auto-queue-creation-v2.enabled", "TRUE"},
                                {"queue-mappings", "g:x:%secondary_group, g:y:%application, g:z:gone, u:bob:a"}});
  World world(import.text);
  CHECK_THAT(import.text, testing::says("g:y:%application"));
  check_rows(world, {{asking("root.dyn.p.q"), "bob", "undetermined"},
                     {asking("root.typo"), "bob", "unknown"},
                     {asking("2024"), "bob", "placed root.2024"},
                     {asking(""), "bob x", "placed root.default"},
                     {asking(""), "bob x none a", "placed root.a"},
                     {asking(""), "bob y", "undetermined"},
                     {asking(""), "bob z", "placed root.default"},
                     {asking(""), "bob", "placed root.a"},
                     {asking(""), "kim", "placed root.default"}});
}

TEST_CASE("YARN's override never sends named work to the default queue", "[placement][yarn]") {
  World world(
      imported(
          {{"root.queues", "default,a,b"}, {"queue-mappings", "u:bob:a"}, {"queue-mappings-override.enable", "true"}})
          .text);
  check_rows(world, {{asking("b"), "bob", "placed root.a"},
                     {asking("b"), "kim", "placed root.b"},
                     {asking(""), "kim", "placed root.default"}});
}

TEST_CASE("YARN's JSON rules keep their fallbacks", "[placement][yarn]") {
  World world(imported({{"root.queues", "default,p"},
                        {"root.p.queues", "ann,rest"},
                        {"mapping-rule-format", "json"},
                        {"mapping-rule-json", R"({"rules": [
      {"type": "group", "matches": "strict", "policy": "user", "parentQueue": "p", "fallbackResult": "reject"},
      {"type": "user", "matches": "*", "policy": "user", "parentQueue": "root.p", "fallbackResult": "skip"},
      {"type": "user", "matches": "bob", "policy": "custom", "customPlacement": "p.rest"},
      {"type": "application", "matches": "etl", "policy": "defaultQueue"}]})"}})
                  .text);
  check_rows(world, {{asking(""), "bob strict", "unknown"},
                     {asking(""), "ann", "placed root.p.ann"},
                     {asking(""), "bob", "placed root.p.rest"},
                     {asking(""), "kim", "undetermined"}});
}

TEST_CASE("YARN's rules may take the named queue, reject, refuse to create, and move the default",
          "[placement][yarn]") {
  World world(imported({{"root.queues", "default,a,spare,pool"},
                        {"root.pool.auto-create-child-queue.enabled", "true"},
                        {"queue-mappings-override.enable", "true"},
                        {"mapping-rule-format", "json"},
                        {"mapping-rule-json", R"({"rules": [
      {"type": "group", "matches": "guests", "policy": "reject"},
      {"type": "group", "matches": "late", "policy": "setDefaultQueue", "value": "root.spare"},
      {"type": "user", "matches": "ivo", "policy": "user", "parentQueue": "pool", "create": false, "fallbackResult": "placeDefault"},
      {"type": "user", "matches": "*", "policy": "specified"},
      {"type": "user", "matches": "*", "policy": "user", "parentQueue": "pool"}]})"}})
                  .text);
  check_rows(world, {{asking("a"), "una guests", "forbidden"},
                     {asking("a"), "ivo", "placed root.default"},
                     {asking("a"), "ivo late", "placed root.spare"},
                     {asking("a"), "kim", "placed root.a"},
                     {asking("typo"), "kim", "placed root.pool.kim"}});
}

TEST_CASE("a template, also under a wildcard, gives created queues their labels and users", "[placement][yarn]") {
  World world(imported({{"root.queues", "eng"},
                        {"root.eng.queues", "people"},
                        {"root.acl_submit_applications", " "},
                        {"root.acl_administer_queue", " "},
                        {"root.eng.people.auto-queue-creation-v2.enabled", "true"},
                        {"root.*.*.auto-queue-creation-v2.template.default-node-label-expression", "gpu"},
                        {"root.eng.*.auto-queue-creation-v2.leaf-template.acl_submit_applications", " eng"}})
                  .text);
  check_rows(world, {{asking("eng.people.raj"), "raj eng", "placed root.eng.people.raj [gpu]"},
                     {asking("eng.people.raj"), "sam", "forbidden root.eng.people.raj [gpu]"}});
}

TEST_CASE("a file that is no capacity-scheduler.xml is refused with the cause", "[yarn]") {
  CHECK_THROWS_WITH(policy::import_yarn("<configuration>\n<a></b>", "c.xml"), testing::says("c.xml:2:6: invalid XML"));
  CHECK_THROWS_WITH(policy::import_yarn("<allocations/>", "c.xml"), testing::says("\"allocations\""));
  CHECK_THROWS_WITH(policy::import_yarn("<configuration><xi:include/></configuration>", "c.xml"),
                    testing::says("include"));
  CHECK_THROWS_WITH(imported({}), testing::says("root.queues names no queue"));
}

}  // namespace
}  // namespace usher::validators::placing
