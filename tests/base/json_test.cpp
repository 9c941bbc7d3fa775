#include "base/json.h"

#include "base/field_path.h"
#include "tests/support/catch.h"

namespace usher {

TEST_CASE("JSON is written as it was read") {
  const std::string text = GENERATE(R"({"a":[1,-2.5e3,true,false,null,"x\"\\\n\u0001é"],"b":{}})", "[]", "7", "null",
                                    R"("x")", R"({"large":100000000000000000000})");
  CHECK(to_json(parse_json(text).root()) == text);
}

TEST_CASE("broken JSON is refused") {
  const std::string text =
      GENERATE("", "{", "[1,]", R"({"a":1,})", R"({"a" 1})", "[1 2]", "[tru]", "[nul]", "[01]", "[1] [2]", R"(["a)",
               R"([{"a":1])", "{a:1}", "[\"\xff\"]", R"(["\x"])", "['a']", "1 2", "[[1]]]");
  CAPTURE(text);
  CHECK_THROWS_AS(parse_json(text), JsonError);
}

TEST_CASE("JSON past a limit is refused as such") {
  CHECK_THROWS_AS(parse_json(std::string(100'000, '[') + std::string(100'000, ']')), JsonLimitError);
  CHECK_THROWS_AS(parse_json("[1,2,3]", {.values = 3}), JsonLimitError);
  CHECK(parse_json("[1,2]", {.values = 3}).root().size() == 2);
}

TEST_CASE("a document owns its strings, however many blocks they fill") {
  std::string text = "[";
  for (int item = 0; item < 5000; ++item) text += "{\"k" + std::to_string(item) + "\":\"v\",\"n\":1.5},";
  text.back() = ']';
  const Document small = parse_json(R"({"a":["b",12]})");
  const Document large = parse_json(text);
  parse_json(R"({"x":["y",34]})");
  CHECK(to_json(small.root()) == R"({"a":["b",12]})");
  CHECK(to_json(large.root()) == text);
}

TEST_CASE("a reader leaves out managedFields, and can be used again after a failure") {
  JsonReader reader;
  std::string broken = R"({"a":[1,}]})";
  CHECK_THROWS_AS(reader.read(broken), JsonError);
  std::string text = R"({"metadata":{"managedFields":[{"a":1}],"labels":{"managedFields":"x"}}})";
  CHECK(to_json(reader.read(text)) == R"({"metadata":{"labels":{"managedFields":"x"}}})");
}

TEST_CASE("the webhook's reader keeps the whole pod") {
  std::string text = R"({"spec":{"volumes":[],"containers":[{"env":[{}],"resources":{"limits":{"env":1}}}]}})";
  CHECK(to_json(parse_json(text).root()) == text);
  CHECK(to_json(JsonReader().read(text)) == text);
}

TEST_CASE("a field's path is spelt for people and for patches") {
  const Document document = parse_json(R"({"spec":{"tasks":[{},{"labels":{"a/b~c":"x","team":"y"}}]}})");
  const Value& root = document.root();
  const FieldPath labels = FieldPath().child("spec").child("tasks").item(1).child("labels");
  const FieldPath path = FieldPath::of(labels.find(root)["a/b~c"], root);
  CHECK(path.text() == "spec.tasks[1].labels[a/b~c]");
  CHECK(path.pointer() == "/spec/tasks/1/labels/a~1b~0c");
  CHECK(labels.child("team").text() == "spec.tasks[1].labels[team]");
  CHECK(labels.child("absent").child("deeper").nearest(root).key() == "labels");
  CHECK_FALSE(labels.item(0).find(root).exists());
}

TEST_CASE("each key of a map is found, and no other") {
  std::string text = R"({"":0)";
  for (int number = 1; number < 300; number += 2)
    text += ",\"" + std::to_string(number) + "\":" + std::to_string(number);
  const Document map = parse_json(text + '}');
  CHECK(map.root()[""].integer() == 0);
  for (int number = 1; number < 300; ++number) {
    CHECK(map.root()[std::to_string(number)].integer().value_or(0) == (number % 2 == 1 ? number : 0));
  }
  CHECK_FALSE(parse_json("[1]").root()[""].exists());
}

TEST_CASE("a repeated value is found in short lists and in long ones") {
  const int distinct = GENERATE(1, 11, 12, 13, 40);
  std::string text = R"([{"name":""},{"name":""},{})";
  for (int number = 0; number < distinct; ++number) text += R"(,{"name":"n)" + std::to_string(number) + "\"}";
  const Document list = parse_json(text + ']');
  CHECK(repeated_values({&list.root()}, "name").empty());

  const Document copy = parse_json(text + ']');
  const std::vector<const Value*> repeated = repeated_values({&list.root(), &copy.root()}, "name");
  REQUIRE(std::ssize(repeated) == distinct);
  for (const Value* field : repeated) CHECK(field->is_within(copy.root()));
}

TEST_CASE("the order of keys is no part of the data") {
  const Document one = parse_json(R"({"a":1,"b":[1,2]})");
  CHECK(same_data(one.root(), parse_json(R"({"b":[1,2],"a":1})").root()));
  CHECK_FALSE(same_data(one.root(), parse_json(R"({"b":[2,1],"a":1})").root()));
  CHECK_FALSE(same_data(one.root(), parse_json(R"({"b":[1,2],"a":"1"})").root()));
}

}  // namespace usher
