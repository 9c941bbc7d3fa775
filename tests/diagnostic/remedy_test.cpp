#include "diagnostic/remedy.h"

#include "base/json.h"
#include "tests/support/catch.h"

namespace usher::tests {
namespace {

using EditAction = FieldEdit::Action;

// Keys and indexes with dots between.
FieldPath dotted_path(std::string_view text) {
  FieldPath path;
  for (const std::string_view step : split(text, '.')) {
    const auto index = parse_integer(step);
    path = index ? path.item(static_cast<std::size_t>(*index)) : path.child(step);
  }
  return path;
}

// The edited object, then the patch.
std::string after_edits(const std::vector<FieldEdit>& edits) {
  const Document object = parse_json(R"({"a":{"b":1},"l":[1,2],"n":null})");
  const auto edited = with_edits(object.root(), edits);
  return edited ? to_json(edited->document.root()) + ' ' + to_json(edited->patch) : "nothing";
}

TEST_CASE("edits change a copy, and give the JSON Patch that does the same") {
  CHECK(after_edits({{EditAction::kSet, dotted_path("a.b"), "2"}}) ==
        R"({"a":{"b":2},"l":[1,2],"n":null} [{"op":"add","path":"/a/b","value":2}])");
  CHECK(after_edits({{EditAction::kSet, dotted_path("l.0"), R"("x")"}}) ==
        R"({"a":{"b":1},"l":["x",2],"n":null} [{"op":"replace","path":"/l/0","value":"x"}])");
  CHECK(after_edits({{EditAction::kAppend, dotted_path("n.t"), R"({"k":"v"})"}}) ==
        R"({"a":{"b":1},"l":[1,2],"n":{"t":[{"k":"v"}]}} [{"op":"add","path":"/n","value":{}},)"
        R"({"op":"add","path":"/n/t","value":[]},{"op":"add","path":"/n/t/-","value":{"k":"v"}}])");
  CHECK(
      after_edits({{EditAction::kRemove, dotted_path("l.0")}, {EditAction::kRename, dotted_path("a.b"), "", "c/d"}}) ==
      R"({"a":{"c/d":1},"l":[2],"n":null} [{"op":"remove","path":"/l/0"},)"
      R"({"op":"move","path":"/a/c~1d","from":"/a/b"}])");
  CHECK(after_edits({{EditAction::kMove, dotted_path("l"), "", "", dotted_path("z")}}) ==
        R"({"a":{"b":1},"n":null,"z":{"l":[1,2]}} [{"op":"add","path":"/z","value":{}},)"
        R"({"op":"move","path":"/z/l","from":"/l"}])");
}

TEST_CASE("an edit that does not apply gives nothing") {
  CHECK(after_edits({{EditAction::kSet, dotted_path("a.b.c"), "2"}}) == "nothing");
  CHECK(after_edits({{EditAction::kSet, dotted_path("l.2"), "2"}}) == "nothing");
  CHECK(after_edits({{EditAction::kSet, dotted_path("a.b"), "{"}}) == "nothing");
  CHECK(after_edits({{EditAction::kSet, {}, "2"}}) == "nothing");
  CHECK(after_edits({{EditAction::kRemove, dotted_path("a.c")}}) == "nothing");
  CHECK(after_edits({{EditAction::kAppend, dotted_path("a"), "2"}}) == "nothing");
  CHECK(after_edits({{EditAction::kRename, dotted_path("a"), "", "l"}}) == "nothing");
  CHECK(after_edits({{EditAction::kMove, dotted_path("a"), "", "", dotted_path("a.inner")}}) == "nothing");
}

}  // namespace
}  // namespace usher::tests
