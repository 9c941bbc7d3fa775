#include "inspect/fit/fit.h"
#include "tests/inspect/stored_cluster.h"

namespace usher::tests::stored {
namespace {

// Two nodes with two GPUs each.
Objects nodes_with_gpus() {
  Objects objects{object("resource.k8s.io/v1", "DeviceClass", "gpu", {})};
  for (const char* name : {"one", "two"}) {
    objects.push_back(node(name, 8));
    objects.push_back(object(
        "resource.k8s.io/v1", "ResourceSlice", name,
        {fmt::format("driver: a.io, nodeName: {0}, pool: {{name: {0}}}, devices: [{{name: a}}, {{name: b}}]", name)}));
  }
  return objects;
}

std::string asking_for(std::string_view fields) {
  return fmt::format("devices: {{requests: [{{name: gpu, exactly: {{{}}}}}]}}", fields);
}
std::string claim_for(std::string_view name, std::string_view fields) {
  return object("resource.k8s.io/v1", "ResourceClaim", name, {asking_for(fields)});
}
std::string template_for(std::string_view name, std::string_view fields) {
  return object("resource.k8s.io/v1", "ResourceClaimTemplate", name, {fmt::format("spec: {{{}}}", asking_for(fields))});
}

// The state and the cause of a pod whose claim is `entry`, and then the whole answer.
std::string why_with(const Objects& more, std::string_view entry, const std::string& status,
                     Objects objects = nodes_with_gpus()) {
  objects.insert(objects.end(), more.begin(), more.end());
  objects.push_back(
      object("v1", "Pod", "a", {pod_spec(1, fmt::format("resourceClaims: [{{name: gpu, {}}}]", entry)), status}));
  const inspect::stuck::Answer answer = Cluster(objects).why("pod/a");
  const inspect::stuck::Observation& main = answer.situation.main();
  return fmt::format("{} {}\n{}", name_of(main.state), main.finding.rule, answer_text(answer));
}

std::string refused_for(std::string_view cause) {
  return unschedulable(
      fmt::format("0/2 nodes are available: {}. still not schedulable, preemption: 0/2 nodes are "
                  "available: 2 Preemption is not helpful for scheduling.",
                  cause));
}

TEST_CASE("why goes by the devices that exist where the scheduler's words are the same") {
  using testing::says;
  constexpr std::string_view kShared = "resourceClaimName: shared";
  constexpr std::string_view kOwn = "resourceClaimTemplateName: own";
  const std::string no_allocation = refused_for("2 cannot allocate all claims");
  const std::string two = "deviceClassName: gpu, count: 2";
  const std::string three = "deviceClassName: gpu, count: 3";
  CHECK_THAT(why_with({claim_for("shared", two)}, kShared, no_allocation),
             says("waiting busy-devices") && !says("cannot tell"));
  CHECK_THAT(why_with({claim_for("shared", three)}, kShared, no_allocation),
             says("stuck device/no-device") && says("no node has more than 2"));
  CHECK_THAT(why_with({claim_for("shared", three)}, kShared, no_allocation, {node("one", 8)}),
             says("waiting busy-devices") && says("cannot tell"));
  CHECK_THAT(why_with({claim_for("shared", two)}, kShared, refused_for("resourceclaim in use")),
             says("waiting busy-devices"));
  CHECK_THAT(why_with({claim_for("shared", "deviceClassName: gpus")}, kShared,
                      refused_for("request gpu: device class gpus does not exist")),
             says("stuck device/unknown-class") && says("write deviceClassName: gpu"));
  CHECK_THAT(why_with({claim_for("shard", two)}, kShared, ""), says("stuck device/missing-claim") && says("shard"));
  CHECK_THAT(why_with({template_for("owns", two)}, kOwn, ""), says("stuck device/missing-claim") && says("owns"));

  // A pod keeps the claim that was made for it, whatever becomes of the template.
  const std::string made = no_allocation + ", resourceClaimStatuses: [{name: gpu, resourceClaimName: made}]";
  CHECK_THAT(why_with({template_for("own", two), claim_for("made", three)}, kOwn, made),
             says("stuck device/no-device"));
  CHECK_THAT(why_with({template_for("other", two), claim_for("made", two)}, kOwn, made),
             says("waiting busy-devices") && !says("missing-claim"));
}

TEST_CASE("fit counts the devices of a class that a quota stands for") {
  const auto offer_under = [](int quota) {
    Objects objects = nodes_with_gpus();
    std::string with_gpus = queue("training", quota);
    for (std::size_t at = 0; (at = with_gpus.find("cpu", at)) != std::string::npos;) with_gpus.replace(at, 3, "gpus");
    objects.push_back(with_gpus);
    objects.emplace_back(
        "{apiVersion: config.kueue.x-k8s.io/v1beta2, kind: Configuration, "
        "resources: {deviceClassMappings: [{name: gpus, deviceClassNames: [gpu]}]}}");
    std::vector<cluster::Gap> gaps;
    const std::shared_ptr<const ClusterView> view = Cluster(objects).read_store(gaps, {}, {}).view();
    const Policy policy;
    const inspect::fit::Offer offer = inspect::fit::offers_of({"kueue", "training"}, {{policy, *view}, "ml"}).at(0);
    return inspect::stuck::amounts_text(offer.largest_pod) + " of " + inspect::stuck::amounts_text(offer.most_devices);
  };
  CHECK(offer_under(3) == "2 deviceclass.resource.kubernetes.io/gpu of 3 deviceclass.resource.kubernetes.io/gpu");
  CHECK(offer_under(9) == "2 deviceclass.resource.kubernetes.io/gpu of 4 deviceclass.resource.kubernetes.io/gpu");
}

}  // namespace
}  // namespace usher::tests::stored
