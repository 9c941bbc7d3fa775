#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <string>

#include "cel/compare.h"
#include "cel/library/functions.h"

namespace usher::cel {
namespace {

std::string in_quotes(std::string_view text) {
  constexpr std::string_view kSpecial = "\a\b\f\n\r\t\v\\\"";
  constexpr std::string_view kLetters = "abfnrtv\\\"";
  std::string out = "\"";
  for (const char c : text) {
    const std::size_t place = kSpecial.find(c);
    if (place != std::string_view::npos) out += '\\';
    out += place == std::string_view::npos ? c : kLetters[place];
  }
  return out + '"';
}

// Writes the clauses of "...".format([...]). After a failure, the text is of no use.
class Formatter {
 public:
  explicit Formatter(Evaluation& evaluation) : evaluation_(evaluation) {}

  Val run(std::string_view pattern, std::span<const Val> arguments) {
    std::string out;
    while (failure_.is(Kind::kMissing)) {
      const std::size_t percent = pattern.find('%');
      out += pattern.substr(0, percent);
      if (percent == std::string_view::npos) return evaluation_.string(out);
      pattern.remove_prefix(percent + 1);
      const std::size_t verb = pattern.starts_with('.') ? pattern.find_first_not_of("0123456789", 1) : 0;
      if (verb >= pattern.size()) return Val::error("unexpected end of string");
      if (pattern.starts_with('%')) {
        out += '%';
      } else {
        const std::int64_t precision = verb == 0 ? 6 : parse_integer(pattern.substr(1, verb - 1)).value_or(-1);
        if (precision < 0 || precision > 100) return Val::error("could not parse formatting clause");
        if (arguments.empty()) return Val::error("too few arguments for the format");
        out += clause(pattern[verb], precision, arguments.front());
        arguments = arguments.subspan(1);
      }
      pattern.remove_prefix(verb + 1);
    }
    return failure_;
  }

 private:
  std::string fail(Val value) {
    failure_ = value.is_value() ? Val::error("error during formatting: the clause does not take this type") : value;
    return {};
  }

  std::string clause(char verb, std::int64_t precision, Val value) {
    if (verb == 's') return plain(value);
    if (value.is(Kind::kDouble) && !std::isfinite(value.as_double()) && (verb == 'd' || verb == 'e' || verb == 'f')) {
      return std::isnan(value.as_double()) ? "NaN" : value.as_double() > 0 ? "Infinity" : "-Infinity";
    }
    if (value.is_number() && verb == 'e') return fmt::format("{:.{}e}", as_real(value), precision);
    if (value.is_number() && verb == 'f') return with_commas(fmt::format("{:.{}f}", as_real(value), precision));
    if (value.is(Kind::kBool) && verb == 'b') return value.is_true() ? "1" : "0";
    if (std::string_view("bodxX").find(verb) == std::string_view::npos) return fail(value);
    const std::string whole = std::string("{:") + verb + '}';
    if (value.is(Kind::kInt)) return fmt::format(fmt::runtime(whole), value.as_int());
    if (value.is(Kind::kUint)) return fmt::format(fmt::runtime(whole), value.as_uint());
    if ((!value.is(Kind::kString) && !value.is(Kind::kBytes)) || (verb != 'x' && verb != 'X')) return fail(value);
    if (!evaluation_.spend(value.size())) return fail(Val::unknown());
    const std::span bytes = value.array<unsigned char>();
    return verb == 'x' ? fmt::format("{:02x}", fmt::join(bytes, "")) : fmt::format("{:02X}", fmt::join(bytes, ""));
  }

  static std::string with_commas(std::string number) {
    const std::size_t first_digit = number.starts_with('-') ? 1 : 0;
    for (std::size_t at = std::min(number.find('.'), number.size()); at > first_digit + 3; at -= 3)
      number.insert(at - 3, ",");
    return number;
  }

  std::string plain(Val value) {
    const Evaluation::Nesting nesting(evaluation_, 1);
    if (!evaluation_.spend(1) || value.is(Kind::kUnknown) || value.is_incomplete()) return fail(Val::unknown());
    if (value.is(Kind::kNull)) return "null";
    if (value.is(Kind::kType)) return std::string(value.text());
    std::vector<std::string> parts;
    if (value.is(Kind::kList)) {
      for (const Val item : evaluation_.items(value)) parts.push_back(as_literal(item));
      return fmt::format("[{}]", fmt::join(parts, ", "));
    }
    if (value.is(Kind::kMap)) {
      for (const auto& [key, item] : evaluation_.entries(value))
        parts.push_back(as_literal(key) + ":" + as_literal(item));
      std::ranges::sort(parts);
      return fmt::format("{{{}}}", fmt::join(parts, ", "));
    }
    const Val text = value.kind() < Kind::kOptional ? to_text(value, evaluation_) : value;
    if (!text.is(Kind::kString)) return fail(text);
    evaluation_.spend_on_bytes(text.size());
    return std::string(text.text());
  }

  // Inside a list or map, Kubernetes writes values nearly as CEL does.
  std::string as_literal(Val value) {
    switch (value.kind()) {
      case Kind::kString: return in_quotes(plain(value));
      case Kind::kBytes: return "b" + in_quotes(plain(value));
      case Kind::kTimestamp: return "timestamp(" + in_quotes(plain(value)) + ")";
      case Kind::kDuration: return "duration(" + in_quotes(plain(value)) + ")";
      case Kind::kDouble:
        return std::isfinite(value.as_double()) ? fmt::format("{:f}", value.as_double()) : in_quotes(plain(value));
      default: return plain(value);
    }
  }

  Evaluation& evaluation_;
  Val failure_;
};

Val format_text(const Call& call) { return Formatter(call.evaluation).run(call.text(0), call.items(1)); }

Val quote_text(const Call& call) { return call.evaluation.string(in_quotes(call.text(0))); }

}  // namespace

std::span<const Function> formatting_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {".format", {kString, kList}, kString, format_text},
      {"strings.quote", {kString}, kString, quote_text},
  };
  return kTable;
}

}  // namespace usher::cel
