#include "base/text.h"

#include <rapidcheck.h>

#include "base/names.h"
#include "base/shell.h"
#include "tests/support/catch.h"

namespace usher {
namespace {

std::size_t distance_by_table(const std::string& left, const std::string& right) {
  std::vector<std::vector<std::size_t>> cost(left.size() + 1, std::vector<std::size_t>(right.size() + 1));
  for (std::size_t i = 0; i <= left.size(); ++i) {
    for (std::size_t j = 0; j <= right.size(); ++j) {
      cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      const std::size_t replaced = cost[i - 1][j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replaced});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

TEST_CASE("what would steer a terminal or reverse a line is spelt out", "[text]") {
  CHECK(printable("a\xc2\x9b"
                  "b\xe2\x80\xae"
                  "c\xe2\x81\xa6\xe2\x80\xa8") == R"(a\u009bb\u202ec\u2066\u2028)");
  CHECK(printable("\x9b\xe0\x82\x9b\xe2\x80") == R"(\x9b\xe0\x82\x9b\xe2\x80)");
  CHECK(printable("größe 訓練 🙂") == "größe 訓練 🙂");
}

TEST_CASE("a word of a suggested command stays one word", "[text]") {
  CHECK(shell_word("jobs/a-1.yaml") == "jobs/a-1.yaml");
  CHECK(shell_word("") == "''");
  CHECK(shell_word("it's $(id).yaml") == R"('it'\''s $(id).yaml')");
  CHECK(shell_word("a\n'\\") == R"($'a\012\047\134')");
  CHECK(shell_path("-x") == "./-x");
}

TEST_CASE("the bounded edit distance agrees with the full table") {
  CHECK(rc::check([] {
    const auto word = rc::gen::resize(7, rc::gen::container<std::string>(rc::gen::element('a', 'b', 'c')));
    const std::string left = *word;
    const std::string right = *word;
    const auto limit = *rc::gen::element<std::size_t>(0U, 1U, 2U, 3U);
    RC_ASSERT(edit_distance(left, right, limit) == std::min(distance_by_table(left, right), limit + 1));
  }));
}

TEST_CASE("a user's text reaches no terminal with its control characters") {
  CHECK(quote("a\x1b[2J\n\t\x7f\xc2\x9b é") == R"("a\x1b[2J\n\t\x7f\u009b é")");
  CHECK(shorten("ééééé", 8) == "éé...");
  CHECK(quote(std::string(10'000, 'x')).size() < 200);
}

TEST_CASE("a star in a pattern matches any text") {
  const auto [pattern, text, matches] = GENERATE(table<std::string, std::string, bool>({
      {"team-*", "team-a", true},
      {"team-*", "team-", true},
      {"team-*", "my-team-a", false},
      {"*", "", true},
      {"a*b*c", "a-b-b-c", true},
      {"a*a", "a", false},
      {"a", "ab", false},
      {"*b*b", "b", false},
  }));
  CAPTURE(pattern, text);
  CHECK(glob_matches(pattern, text) == matches);
}

TEST_CASE("integers are read as Go reads them") {
  CHECK(parse_integer("+02") == 2);
  CHECK(parse_integer("-3") == -3);
  for (const char* text : {"", "+", "+-1", "2.0", " 2", "0x2", "9223372036854775808"}) CHECK_FALSE(parse_integer(text));
}

TEST_CASE("keys and values follow Kubernetes' rules") {
  for (const char* key : {"a", "A_b.c-d", "example.com/a", "a/b"}) CHECK(label_key_error(key).empty());
  for (const char* key : {"", "/a", "a/", "a/b/c", "-a", "a b", "Example.com/a", "a..b/c", "a_b/c"}) {
    CHECK_FALSE(label_key_error(key).empty());
  }
  CHECK(annotation_key_error("Example.com/a").empty());
  CHECK(label_value_error("").empty());
  CHECK(label_value_error(std::string(63, 'a')).empty());
  CHECK_FALSE(label_value_error(std::string(64, 'a')).empty());
  CHECK(dns_subdomain_error("1a.b-c").empty());
  CHECK_FALSE(dns1035_label_error("1a").empty());
}

}  // namespace usher
