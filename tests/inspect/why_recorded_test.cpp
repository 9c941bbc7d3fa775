// `why` against what a real Kueue wrote on idle clusters, where a Workload that it did not admit never gets its turn.
#include <zlib.h>

#include <array>

#include "base/keys.h"
#include "inspect/live/find_object.h"
#include "inspect/live/stored.h"
#include "inspect/stuck/observe.h"
#include "tests/inspect/stored_cluster.h"

namespace usher::tests::stored {
namespace {

std::string kueue_recording() {
  gzFile file = ::gzopen(USHER_SOURCE_DIR "/tests/data/kueue/recorded.jsonl.gz", "rb");
  REQUIRE(file != nullptr);
  std::string text;
  std::array<char, 1 << 16> block{};
  for (int size = 0; (size = ::gzread(file, block.data(), block.size())) > 0;)
    text.append(block.data(), static_cast<std::size_t>(size));
  ::gzclose(file);
  return text;
}

bool is_called_stuck(std::string_view reason, std::string_view message, const inspect::stuck::Facts& facts) {
  const inspect::stuck::Member workload{
      .kind = &inspect::live::kueue_workload_kind(),
      .conditions = {{"QuotaReserved", "False", std::string(reason), std::string(message)}}};
  const std::optional<inspect::stuck::Observation> seen = observe_kueue(workload, facts);
  return seen && seen->state == inspect::stuck::State::kStuck;
}

TEST_CASE("why calls stuck what a real Kueue never admitted, and nothing that it did") {
  const std::string recording = kueue_recording();
  const Policy policy;
  const inspect::stuck::Inventory inventory;
  const Scratch scratch;
  int pending = 0;
  Objects missed_by_reason;
  Objects missed_by_message;
  Objects called_stuck_in_vain;
  for (const std::string_view line : split(trim(recording), '\n')) {
    const Document cluster = parse_json(line);
    const std::string list =
        fmt::format(R"({{"apiVersion": "v1", "kind": "List", "items": {}}})", to_json(cluster.root()["objects"]));
    const cluster::ViewPointer view = cluster::read_files(std::vector{scratch.write("c.json", list)}, "ml").view();
    for (const Value& one : cluster.root()["cases"].items()) {
      // On a stored object, Kueue would have written the label of the default queue.
      const Value& object = *one["objects"].items().begin();
      const bool has_queue = object.at("metadata.labels")[keys::kKueueQueue].exists();
      if (one["objects"].size() != 1 || !has_queue || one["excused"].exists()) continue;
      const Decision prediction =
          inspect::live::as_prediction(inspect::live::decide_stored(object, policy, *view, false), policy);
      const inspect::stuck::Facts facts{inventory, *view, prediction};
      const std::string id(one["id"].text());
      const std::string_view outcome = one.at("kueue.outcome").text();
      const std::string_view reason = one.at("kueue.reason").text();
      const std::string_view message = one.at("kueue.message").text();
      if (outcome == "admitted" && is_called_stuck("PendingEvaluation", "", facts)) called_stuck_in_vain.push_back(id);
      // Kueue tries some for ever and calls that waiting. Its word then stands, with the rules' doubt beside it.
      if (outcome != "pending" || reason == "NoWorkload" || reason == "WaitingForQuota") continue;
      ++pending;
      if (!is_called_stuck(reason, message, facts)) missed_by_reason.push_back(id);
      // As Kueue writes it while the gate UnadmittedWorkloadsObservability is off.
      if (!is_called_stuck("Pending", message, facts)) missed_by_message.push_back(id);
    }
  }
  CHECK(pending > 400);
  CHECK_THAT(called_stuck_in_vain, Catch::Matchers::Equals(Objects{}));
  CHECK_THAT(missed_by_reason, Catch::Matchers::Equals(Objects{}));
  CHECK_THAT(missed_by_message, Catch::Matchers::Equals(Objects{}));
}

}  // namespace
}  // namespace usher::tests::stored
