#include "cel/parser.h"

#include <algorithm>
#include <array>
#include <limits>
#include <string>

#include "cel/lexer.h"
#include "cel/mistake.h"

namespace usher::cel {
namespace {

// Kubernetes has the same two limits.
constexpr std::size_t kLongestExpression = 100'000;
constexpr int kDeepestExpression = 250;

constexpr std::string_view kReservedWords[] = {"as",       "break",     "const",  "continue", "else", "for",
                                               "function", "if",        "import", "in",       "let",  "loop",
                                               "package",  "namespace", "return", "var",      "void", "while"};

// How tightly a binary operator binds, from 1. It is 0 for any other token.
int precedence_of(const Token& token) {
  constexpr std::pair<std::string_view, int> kOperators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<", 3},
                                                             {"<=", 3}, {">", 3},  {">=", 3}, {"in", 3}, {"+", 4},
                                                             {"-", 4},  {"*", 5},  {"/", 5},  {"%", 5}};
  for (const auto& [text, precedence] : kOperators) {
    if (token.text == text && token.sort != Token::Sort::kQuotedName) return precedence;
  }
  return 0;
}

class Parser {
 public:
  Parser(std::string_view source, Evaluation& memory) : tokens_(tokenize(source, memory)), memory_(memory) {}

  Node whole() {
    Node root = expression();
    if (next().sort != Token::Sort::kEnd) fail("an operator");
    return root;
  }

 private:
  const Token& next() const { return tokens_[at_]; }
  bool is_at(std::string_view symbol) const { return next().sort == Token::Sort::kSymbol && next().text == symbol; }
  bool take(std::string_view symbol) {
    const bool is_there = is_at(symbol);
    if (is_there) ++at_;
    return is_there;
  }
  void expect(std::string_view symbol) {
    if (!take(symbol)) fail(quote(symbol));
  }
  [[noreturn]] void fail(const std::string& expected) const {
    const std::string found = next().sort == Token::Sort::kEnd ? "the end of the expression" : quote(next().text);
    throw Mistake(next().offset, "expected " + expected + ", and found " + found);
  }
  static void limit_depth(int depth, std::size_t offset) {
    if (depth > kDeepestExpression) throw Mistake(offset, "the expression is nested more than 250 deep");
  }

  static void add(Node& parent, Node operand) {
    parent.depth = std::max(parent.depth, operand.depth + 1);
    parent.node_count += operand.node_count;
    limit_depth(parent.depth, parent.offset);
    parent.operands.push_back(std::move(operand));
  }
  // Makes `node` the first operand of a new node, which takes its place.
  static void wrap(Node& node, Op op, const Token& token) {
    Node outer{.op = op, .offset = token.offset, .name = token.text};
    add(outer, std::move(node));
    node = std::move(outer);
  }

  Node expression() {
    limit_depth(++nesting_, next().offset);
    Node node = binary(1);
    if (is_at("?")) {
      wrap(node, Op::kChoice, tokens_[at_++]);
      add(node, binary(1));
      expect(":");
      add(node, expression());
    }
    --nesting_;
    return node;
  }

  Node binary(int least_precedence) {
    Node node = unary();
    while (precedence_of(next()) >= least_precedence) {
      const Token& token = tokens_[at_++];
      const Op op = token.text == "||" ? Op::kOr : token.text == "&&" ? Op::kAnd : Op::kCall;
      // A long chain of && or || is one node, and so is not deep.
      if (op == Op::kCall || node.op != op) wrap(node, op, token);
      add(node, binary(precedence_of(token) + 1));
    }
    return node;
  }

  Node unary() {
    const Token& first = next();
    std::size_t count = 0;
    while ((first.text == "!" || first.text == "-") && !is_at_negative_number() && take(first.text)) ++count;
    Node node = member();
    if (count % 2 == 1) wrap(node, Op::kCall, first);
    return node;
  }

  bool is_at_negative_number() const {
    return is_at("-") && (tokens_[at_ + 1].value.is(Kind::kInt) || tokens_[at_ + 1].value.is(Kind::kDouble));
  }

  Node member() {
    Node node = primary();
    while (true) {
      if (is_at("[")) {
        wrap(node, Op::kIndex, tokens_[at_++]);
        node.asks_optionally = take("?");
        add(node, expression());
        expect("]");
      } else if (take(".")) {
        select(node);
      } else {
        return node;
      }
    }
  }

  void select(Node& node) {
    const bool asks_optionally = take("?");
    const Token& name = next();
    if (name.sort != Token::Sort::kWord && name.sort != Token::Sort::kQuotedName) fail("a field's name");
    ++at_;
    wrap(node, Op::kSelect, name);
    node.asks_optionally = asks_optionally;
    if (asks_optionally || name.sort != Token::Sort::kWord || !take("(")) return;
    node.name = memory_.keep("." + std::string(name.text));
    arguments(node);
  }

  void arguments(Node& call) {
    call.op = Op::kCall;
    if (take(")")) return;
    do add(call, expression());
    while (take(","));
    expect(")");
  }

  Node primary() {
    Node node{.offset = next().offset};
    if (take("(")) {
      node = expression();
      expect(")");
    } else if (take("[")) {
      aggregate(node, Op::kList, "]");
    } else if (take("{")) {
      aggregate(node, Op::kMap, "}");
    } else if (next().sort == Token::Sort::kLiteral || is_at_negative_number()) {
      node.constant = literal();
    } else {
      name(node);
    }
    return node;
  }

  void name(Node& node) {
    const bool is_global = take(".");
    if (next().sort != Token::Sort::kWord || contains(kReservedWords, next().text)) fail("a value");
    node.name = tokens_[at_++].text;
    if (node.name == "true" || node.name == "false" || node.name == "null") {
      node.constant = node.name == "null" ? Val::null() : Val::boolean(node.name == "true");
    } else if (take("(")) {
      arguments(node);
    } else {
      node.op = Op::kName;
      if (is_global) node.name = memory_.keep("." + std::string(node.name));
    }
  }

  Val literal() {
    const bool is_negative = take("-");
    const Token& token = tokens_[at_++];
    if (token.value.is(Kind::kDouble) && is_negative) return Val::real(-token.value.as_double());
    if (!token.value.is(Kind::kInt)) return token.value;
    const std::uint64_t largest = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (is_negative ? 1 : 0);
    if (token.value.as_uint() > largest) throw Mistake(token.offset, "this number is too large");
    return is_negative ? Val::integer(static_cast<std::int64_t>(0 - token.value.as_uint())) : token.value;
  }

  void aggregate(Node& node, Op op, std::string_view closing) {
    node.op = op;
    while (!is_at(closing)) {
      const bool may_be_left_out = take("?");
      add(node, expression());
      if (op == Op::kMap) {
        expect(":");
        add(node, expression());
      }
      node.operands.back().may_be_left_out = may_be_left_out;
      if (!take(",")) break;
    }
    expect(closing);
  }

  std::vector<Token> tokens_;
  Evaluation& memory_;
  std::size_t at_ = 0;
  int nesting_ = 0;
};

}  // namespace

Node parse(std::string_view source, Evaluation& memory) {
  if (source.size() > kLongestExpression) throw Mistake(0, "the expression is longer than 100,000 bytes");
  return Parser(source, memory).whole();
}

}  // namespace usher::cel
