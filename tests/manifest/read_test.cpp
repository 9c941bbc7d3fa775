#include <fmt/core.h>

#include <vector>

#include "document/encoding.h"
#include "document/objects.h"
#include "tests/manifest/support.h"
#include "tests/support/catch.h"

namespace usher::testing {
namespace {

struct ReadRow {
  std::string text;
  std::string json;
};

std::vector<std::string> kinds_in(std::string_view text) {
  std::vector<std::string> kinds;
  document::for_each_object(text, "in.yaml", [&](const Value& object) { kinds.emplace_back(object["kind"].text()); });
  return kinds;
}

}  // namespace

// Each answer is that of kubectl 1.34.
TEST_CASE("scalars are read as kubectl reads them", "[read]") {
  const ReadRow row = GENERATE(values<ReadRow>({
      {"y, Yes, ON, n, off, tRUE, ~, Null", R"(true,true,true,false,false,"tRUE",null,null)"},
      {"0755, 0o17, 0x1F, 0b11, -0b11, 1_000, +5, 0189", "493,15,31,3,-3,1000,5,189"},
      {"1e3, 1.0, .5, 1., 1.10, -0.0, 1.5e30", "1000,1,0.5,1,1.1,0,1.5e+30"},
      {"52e8107, 1.2.3, 2024-01-02, 1:30, 0x, 1e, +, ., 1d",
       R"("52e8107","1.2.3","2024-01-02","1:30","0x","1e","+",".","1d")"},
      {R"("1", 'yes', !!str 5, !!int "5", ! 12, !own 1)", R"("1","yes","5",5,"12","1")"},
      {R"("it\'s", 'a\', b:)", R"("it's","a\\","b:")"},
      {"caf\xE9", "\"caf\uFFFD\""},
  }));
  CHECK(data_as_json("[" + row.text + "]") == "[" + row.json + "]");
}

TEST_CASE("documents are read as kubectl reads them", "[read]") {
  const ReadRow row = GENERATE(values<ReadRow>({
      {"a: 1\na: 2\n", R"({"a":2})"},
      {"y: 1\n0x10: 2\n", R"({"true":1,"16":2})"},
      {"a: 1\n<<: {a: 2, b: 2}\nb: 3\n", R"({"a":2,"b":3})"},
      {"<<: [{a: 1}, {a: 2}]\n", R"({"a":1})"},
      {"a: &x {b: 1}\nc: *x\n", R"({"a":{"b":1},"c":{"b":1}})"},
      {"a: |\n  x", R"({"a":"x\n"})"},
      {"\xEF\xBB\xBF"
       "a: \"\u00E9\"\r\nb: c\r\n",
       "{\"a\":\"\u00E9\",\"b\":\"c\"}"},
      {"---\n# only this\n--- # and this\na: 1\n---\n---\nb: 2\n---", "{\"a\":1}\n{\"b\":2}"},
      {"a: 1\n...\n{{ : [\n", R"({"a":1})"},
      {"{\n\t\"a\": \"\\ud83d\\ude00\\/\"}{\"b\": 1e2}", "{\"a\":\"\U0001F600/\"}\n{\"b\":100}"},
      {"{\"a\": 1,}\n---\nb: 2\n", "{\"a\":1}\n{\"b\":2}"},
  }));
  CAPTURE(row.text);
  CHECK(data_as_json(row.text) == row.json);
}

TEST_CASE("what kubectl refuses is refused, though libyaml takes it", "[read]") {
  const std::string text = GENERATE(as<std::string>(), "a: {{ x }}", "~: 1", "a: .inf", "a: *x", "a: &x [*x]", "<<: 1",
                                    "a: &x [{}]\n<<: *x", "a: !!int x", R"(a: "\/")", "a: [x?y]", "a: 1\n--- b",
                                    "%YAML 1.1\n---\na: 1", "a: &x 1\n---\nb: *x", "a: \"b\n---\n\"");
  CAPTURE(text);
  CHECK(data_as_json(text) == "refused");
}

TEST_CASE("a position counts characters, from the top of the file", "[read]") {
  const auto findings =
      manifest::check("# \u00E9\u00E9\n---\napiVersion: v1\nkind: Pod\nmetadata: {labels: {a: \u00E9, b: 1}}\n",
                      default_rules())
          .findings;
  REQUIRE_FALSE(findings.empty());
  CHECK(findings.back().place.line == 5);
  CHECK(findings.back().place.column == 30);
  CHECK(findings.back().place.marked == "1");
}

TEST_CASE("lists are unpacked", "[read]") {
  CHECK(kinds_in("kind: List\nitems: [{kind: A}, {kind: List, items: [{kind: B}]}]\n---\n- 1\n---\nkind: C") ==
        std::vector<std::string>{"A", "B", "C"});
  CHECK(kinds_in(R"({"apiVersion": "v1", "kind": "NodeList", "items": [{}]})") == std::vector<std::string>{"Node"});
  CHECK(kinds_in(document::encode_like("\xFF\xFE", "\uFEFFkind: A\n")) == std::vector<std::string>{"A"});
  CHECK_THROWS_WITH(kinds_in("kind: A\n---\na: b: c\n"), says("in.yaml:3:5: "));
}

TEST_CASE("a list is read one item at a time", "[read]") {
  std::vector<std::string> objects;
  const auto keep = [&](const Value& object) {
    CHECK(object.parent() == nullptr);
    objects.push_back(to_json(object));
  };
  document::for_each_object("all: &all [&a {kind: A}, 1, {<<: *a, b: 2}]\nitems: *all\nkind: List\n---\nitems: [1]\n",
                            "in.yaml", keep);
  CHECK(objects == std::vector<std::string>{R"({"kind":"A"})", R"({"kind":"A","b":2})", R"({"items":[1]})"});
}

TEST_CASE("a text past a limit is refused", "[read]") {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
  }
  CHECK_THROWS_WITH(kinds_in(bomb), says("aliases make the document over 100 times as large"));
  CHECK_THROWS_WITH(kinds_in("a: " + std::string(100'000, '[')), says("more than 200 levels"));
  CHECK_THROWS_WITH(kinds_in("{\"a\": " + std::string(100'000, '[')), says("more than 200 levels"));
  const std::string open(150, '[');
  const std::string close(150, ']');
  CHECK_THROWS_WITH(kinds_in("a: &a " + open + close + "\nb: " + open + "*a" + close), says("more than 200 levels"));

  document::Tree tree;
  tree.read({"[1, 2, 3, 4]"}, {.values = 4});
  REQUIRE(tree.tape.refused());
  CHECK_THAT(tree.tape.fault->problem, says("more than 4 keys and values"));
}

}  // namespace usher::testing
