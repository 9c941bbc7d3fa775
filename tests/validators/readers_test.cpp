#include <filesystem>

#include "base/file.h"
#include "base/json.h"
#include "cluster/files.h"
#include "document/objects.h"
#include "document/tree.h"
#include "policy/load.h"
#include "tests/support/catch.h"
#include "tests/validators/trial.h"
#include "validators/decide.h"
#include "validators/rule.h"

namespace usher::testing {

TEST_CASE("the webhook's reader and the command line's give each case the same findings") {
  int with_findings = 0;
  for (const auto& folder : std::filesystem::directory_iterator(USHER_SOURCE_DIR "/tests/data/cases")) {
    if (!folder.is_directory()) continue;
    const Document cases = parse_json(read_file(folder.path() / "expected.json"));
    for (const Value& one : cases.root().items()) {
      CAPTURE(one["file"].text());
      const auto text_of = [&](const Value& name) {
        return name.is_set() ? read_file(folder.path() / name.text()) : "";
      };
      const Policy policy = policy::load(text_of(one["policy"]), "policy", validators::rule_ids());
      std::vector<std::string> files;
      for (const Value& name : one["cluster"].items()) files.push_back(folder.path() / name.text());
      const auto view =
          files.empty() ? std::make_shared<const ClusterView>() : cluster::read_files(files, "default").view();
      const std::string text = text_of(one["file"]);
      document::Tree tree;
      for (const document::Piece& piece : document::split_documents(text)) {
        tree.read(piece);
        for (const Value* object : document::objects_of(tree.root())) {
          std::string review = R"({"request":{"object":)" + to_json(*object) + "}}";
          JsonReader reader;
          const Decision from_file = validators::decide({.object = object}, {policy, *view});
          const Decision from_review =
              validators::decide({.object = &reader.read(review).at("request.object")}, {policy, *view});
          CHECK(found(from_review) == found(from_file));
          CHECK(said(from_review) == said(from_file));
          with_findings += from_file.findings.empty() ? 0 : 1;
        }
      }
    }
  }
  CHECK(with_findings > 150);
}

}  // namespace usher::testing
