// Judges the tests' cases as the webhook would, so that the compiler learns which paths are hot.

#include <cstdio>
#include <filesystem>

#include "base/file.h"
#include "base/json.h"
#include "cluster/files.h"
#include "document/tree.h"
#include "policy/load.h"
#include "validators/decide.h"
#include "validators/rule.h"

namespace usher {
namespace {

// Nearly all real reviews are allowed.
constexpr int kRoundsIfAllowed = 200;
constexpr int kRoundsIfRefused = 5;

void judge_repeatedly(const Value& object, const validators::Context& context) {
  const User user{"alice", {"ml", "system:authenticated"}};
  std::string text = to_json(object);
  JsonReader reader;
  for (int round = 0, rounds = kRoundsIfAllowed; round < rounds; ++round) {
    const Decision decision =
        validators::decide({.door = validators::Door::kValidate, .object = &reader.read(text), .user = &user}, context);
    if (!decision.findings.empty()) rounds = kRoundsIfRefused;
  }
}

void train_on(const std::filesystem::path& folder, const Value& one) {
  const auto text_of = [&](const Value& name) { return name.is_set() ? read_file(folder / name.text()) : ""; };
  const Policy policy = policy::load(text_of(one["policy"]), "policy", validators::rule_ids());
  std::vector<std::string> files;
  for (const Value& name : one["cluster"].items()) files.push_back(folder / name.text());
  const auto view =
      files.empty() ? std::make_shared<const ClusterView>() : cluster::read_files(files, "default").view();
  const std::string text = text_of(one["file"]);
  document::Tree tree;
  for (const document::Piece& piece : document::split_documents(text)) {
    tree.read(piece);
    for (const Value* object : document::objects_of(tree.root())) judge_repeatedly(*object, {policy, *view});
  }
}

}  // namespace
}  // namespace usher

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: usher_train FOLDER_OF_CASES");
  for (const auto& folder : std::filesystem::directory_iterator(argv[1])) {
    if (!folder.is_directory()) continue;
    const auto cases = usher::parse_json(usher::read_file(folder.path() / "expected.json"));
    for (const usher::Value& one : cases.root().items()) usher::train_on(folder.path(), one);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
