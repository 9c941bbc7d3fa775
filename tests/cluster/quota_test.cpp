#include "tests/cluster/views.h"
#include "tests/support/catch.h"

namespace usher::tests {
namespace {

std::string with_gpus(std::string_view kind, std::string_view name, std::string_view spec, std::string_view quota) {
  return kueue_object(kind, name,
                      fmt::format("{}, resourceGroups: [{{coveredResources: [gpu], flavors: [{{name: f, resources: "
                                  "[{{name: gpu, {}}}]}}]}}]",
                                  spec, quota));
}

std::string queue_in(std::string_view cohort, std::string_view quota, std::string_view name = "q") {
  return with_gpus("ClusterQueue", name, fmt::format("cohortName: '{}'", cohort), quota);
}

std::string cohort_in(std::string_view parent, std::string_view name, std::string_view quota) {
  return with_gpus("Cohort", name, fmt::format("parentName: '{}'", parent), quota);
}

constexpr const char* kCohortsUnknown = "apiVersion: usher.internal/v1alpha1\nkind: Snapshot\nunknown: [cohorts]";

TEST_CASE("the most that a queue can get", "[quota]") {
  struct Row {
    std::string name;
    std::vector<std::string> objects;
    std::int64_t most;  // -1 for no bound
  };
  const std::string rich = queue_in("c", "nominalQuota: 32", "rich");
  const Row row = GENERATE_COPY(values<Row>({
      {"alone", {queue_in("", "nominalQuota: 8, borrowingLimit: 4"), rich}, 8},
      {"borrows all", {queue_in("c", "nominalQuota: 8"), rich}, 40},
      {"borrowing limit", {queue_in("c", "nominalQuota: 8, borrowingLimit: 4"), rich}, 12},
      {"lending limit",
       {queue_in("c", "nominalQuota: 8"), queue_in("c", "nominalQuota: 32, lendingLimit: 2", "r")},
       10},
      {"what it keeps is its own", {queue_in("c", "nominalQuota: 8, lendingLimit: 1"), rich}, 40},
      {"a cohort's own quota", {queue_in("c", "nominalQuota: 0"), cohort_in("", "c", "nominalQuota: 5")}, 5},
      {"across cohorts", {queue_in("d", "nominalQuota: 1"), cohort_in("c", "d", "nominalQuota: 2"), rich}, 35},
      {"a cohort's borrowing limit",
       {queue_in("d", "nominalQuota: 1"), cohort_in("c", "d", "nominalQuota: 2, borrowingLimit: 4"), rich},
       7},
      {"a cohort's lending limit",
       {queue_in("top", "nominalQuota: 1"), cohort_in("top", "c", "nominalQuota: 0, lendingLimit: 3"), rich},
       4},
      {"older spellings",
       {with_gpus("ClusterQueue", "q", "cohort: d", "nominalQuota: 1"), kueue_object("Cohort", "d", "parent: c"), rich},
       33},
      {"a fraction is rounded up", {queue_in("", "nominalQuota: 1500m")}, 2},
      {"a cycle",
       {queue_in("a", "nominalQuota: 1"), cohort_in("b", "a", "nominalQuota: 1"),
        cohort_in("a", "b", "nominalQuota: 1")},
       -1},
      {"its own parent",
       {queue_in("a", "nominalQuota: 1, borrowingLimit: 9"), cohort_in("a", "a", "nominalQuota: 1")},
       10},
      {"cohorts unknown", {kCohortsUnknown, queue_in("c", "nominalQuota: 8"), rich}, -1},
      {"cohorts unknown, with a limit", {kCohortsUnknown, queue_in("c", "nominalQuota: 8, borrowingLimit: 99")}, 107},
      {"no quantity", {queue_in("", "nominalQuota: lots")}, -1},
      {"saturation", {queue_in("c", "nominalQuota: 1e40"), queue_in("c", "nominalQuota: 1e40", "r")}, -1},
  }));
  CAPTURE(row.name);
  const cluster::ViewPointer view = view_of(row.objects);
  const Quantity most = view->get<ClusterQueue>().find("q")->resource_groups.at(0).flavors.at(0).quotas.at(0).most;
  CHECK(most.text() == (row.most < 0 ? Quantity::unlimited() : Quantity::units(row.most)).text());
}

TEST_CASE("a queue's cohorts are listed from the outermost, which may have no object", "[quota]") {
  const auto view = view_of({queue_in("team", "nominalQuota: 1"), cohort_in("org", "team", "nominalQuota: 1")});
  CHECK(view->get<ClusterQueue>().find("q")->cohorts == std::vector<std::string>{"org", "team"});
}

}  // namespace
}  // namespace usher::tests
