#include "tests/manifest/damage.h"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "base/keys.h"
#include "document/layout.h"
#include "document/scalar.h"
#include "document/tree.h"
#include "manifest/text/edit.h"
#include "workload/kinds.h"

namespace usher::testing {

// An entry or an item that starts its line, or follows a dash that does.
struct DamageSite {
  std::string_view text;
  const Value& node;
  const document::Token* key;
  const document::Token& value;
  bool in_workload;

  std::size_t begin() const { return document::line_begin(text, key != nullptr ? key->begin : value.begin); }
  std::size_t first() const { return text.find_first_not_of(' ', begin()); }
  std::size_t indent() const { return first() - begin(); }
  std::size_t next() const { return document::next_line(text, value.end); }
  std::string_view line_above() const {
    const std::size_t above = begin() == 0 ? 0 : document::line_begin(text, begin() - 1);
    return text.substr(above, document::line_end(text, above) - above);
  }
  bool follows_code() const {
    return line_above().find('#') == std::string_view::npos && line_above().find_first_not_of(' ') != text.npos;
  }
  bool is_in(std::string_view map) const { return in_workload && key != nullptr && node.parent()->key() == map; }
  bool is_string_entry() const {
    const Value* holder = node.parent()->parent();
    if (!node.is_string() || value.style == document::Style::kBlockText || holder == nullptr) return false;
    if (holder->key() != "metadata") return is_in("nodeSelector") && (*holder)["containers"].exists();
    const Value& owner = *holder->parent();
    return (is_in("labels") || is_in("annotations")) && (owner.parent() == nullptr || owner.key().ends_with("emplate"));
  }
  std::string with(std::size_t from, std::size_t to, std::string written) const {
    return manifest::edited(text, manifest::Edits{{from, to, std::move(written)}});
  }
  Damaged broken(std::size_t from, std::size_t to, std::string written) const {
    return {std::string(text), with(from, to, std::move(written))};
  }
};

namespace {

using Outcome = std::optional<Damaged>;
using Random = std::mt19937;
using document::Style;

template <class T>
T one_of(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

bool is_first_child(const DamageSite& site) { return site.follows_code() && site.line_above().ends_with(':'); }

Outcome fuse_with_parent(const DamageSite& site, Random& random) {
  if (!is_first_child(site) || site.line_above().find_first_not_of(' ') > site.indent()) return {};
  return site.broken(site.begin() - 1, site.first(), std::string(one_of<std::size_t>(random, {1, site.indent()}), ' '));
}

Outcome join_lines(const DamageSite& site, Random& /*random*/) {
  if (is_first_child(site) || !site.follows_code() || site.indent() == 0) return {};
  return site.broken(site.begin() - 1, site.begin(), "");
}

Outcome indent_with_tabs(const DamageSite& site, Random& random) {
  if (site.indent() < 2) return {};
  const auto width = one_of<std::size_t>(random, {2, 4, 8, site.indent()});
  if (width > site.indent()) return site.broken(site.begin(), site.begin() + 2, "\t");
  return site.broken(site.begin(), site.first(),
                     std::string(site.indent() / width, '\t') + std::string(site.indent() % width, ' '));
}

Outcome misalign(const DamageSite& site, Random& random) {
  const int indent = static_cast<int>(site.indent()) + one_of(random, {-2, -1, -1, 1, 1, 2, 3});
  if (indent < 0) return {};
  return site.broken(site.begin(), site.first(), std::string(static_cast<std::size_t>(indent), ' '));
}

Outcome lose_parent(const DamageSite& site, Random& /*random*/) {
  if (site.key == nullptr || site.key->begin != site.first() || site.value.style != Style::kBlock) return {};
  return site.broken(site.begin(), document::next_line(site.text, site.begin()), "");
}

Outcome lose_closing_quote(const DamageSite& site, Random& /*random*/) {
  if (site.value.style != Style::kQuoted) return {};
  return site.broken(site.value.end - 1, site.value.end, "");
}

Outcome lose_space(const DamageSite& site, Random& /*random*/) {
  if (site.key == nullptr || !site.node.is_set() || site.value.style == Style::kBlock) return {};
  return site.broken(site.key->end + 1, site.value.begin, "");
}

Outcome unquote_colon(const DamageSite& site, Random& random) {
  if (!site.is_in("annotations") || !site.is_string_entry() || site.node.key().find("k8s.io/") != site.text.npos) {
    return {};
  }
  const std::string words =
      one_of(random, {"fix: retry on timeout", "owner: vision", "see also: the runbook", "to do:"});
  return Damaged{site.with(site.value.begin, site.value.end, '"' + words + '"'),
                 site.with(site.value.begin, site.value.end, words)};
}

Outcome leave_placeholder(const DamageSite& site, Random& random) {
  if (!site.node.is_string() || site.value.style == Style::kBlockText) return {};
  return site.broken(site.value.begin, site.value.end,
                     one_of(random, {"{{ run_id }}", "{{ .Values.name | quote }}", "{{tag}}-gpu"}));
}

Outcome repeat_map_key(const DamageSite& site, Random& /*random*/) {
  if (!site.is_string_entry() || site.node.index() == 0) return {};
  const std::size_t parent = site.text.rfind(fmt::format(" {}:", site.node.parent()->key()), site.begin());
  const std::size_t column = manifest::column_of(site.text, parent + 1);
  return site.broken(site.begin(), site.begin(), fmt::format("{:{}}{}:\n", "", column, site.node.parent()->key()));
}

Outcome slide_out(const DamageSite& site, Random& /*random*/) {
  if (!site.is_string_entry() || site.node.parent()->size() > 1 || !is_first_child(site)) return {};
  return site.broken(site.begin(), site.first(), std::string(site.line_above().find_first_not_of(' '), ' '));
}

Outcome unquote_scalar(const DamageSite& site, Random& /*random*/) {
  const Type type = document::resolve_plain(site.node.text()).type;
  if (!site.is_string_entry() || (type != Type::kBoolean && type != Type::kNumber)) return {};
  return site.broken(site.value.begin, site.value.end, std::string(site.node.text()));
}

bool is_kueue_key(const DamageSite& site) {
  const std::string_view key = site.node.key();
  return site.is_string_entry() &&
         (key == keys::kKueueQueue || key == keys::kPreferredTopology || key == keys::kRequiredTopology);
}

Outcome misspell(const DamageSite& site, Random& random) {
  if (!is_kueue_key(site)) return {};
  const std::size_t at = site.key->end - 1 - random() % 8;
  return site.broken(at, at + 1, "");
}

Outcome swap_sort(const DamageSite& site, Random& /*random*/) {
  const std::string_view map = site.node.parent()->key();
  const std::string other = map == "labels" ? "annotations" : "labels";
  if (!is_kueue_key(site) || site.node.parent()->size() > 1 || !is_first_child(site) ||
      (*site.node.parent()->parent())[other].exists()) {
    return {};
  }
  const std::size_t at = site.text.rfind(map, site.begin());
  return site.broken(at, at + map.size(), other);
}

void collect_sites(const document::Tree& tree, std::string_view text, const Value& node, bool in_workload,
                   std::vector<DamageSite>& sites) {
  if (tree.token(node).style != Style::kBlock) return;
  for (const Value& child : node.is_array() ? node.items() : node.members()) {
    const bool starts_with_key = node.is_array() && tree.token(child).style == Style::kBlock;
    if (!starts_with_key) sites.push_back({text, child, tree.key_token(child), tree.token(child), in_workload});
    collect_sites(tree, text, child, in_workload, sites);
  }
}

constexpr auto kDamages = std::to_array<Damage>({
    {"entry fused to its parent", true, 95, fuse_with_parent},
    {"two lines joined", true, 90, join_lines},
    {"tab", true, 95, indent_with_tabs},
    {"misaligned line", true, 95, misalign},
    {"lost parent line", true, 50, lose_parent},
    {"open quote", true, 80, lose_closing_quote},
    {"no space after the colon", true, 95, lose_space},
    {"unquoted colon", true, 95, unquote_colon},
    {"placeholder", true, 0, leave_placeholder},
    {"map written in two parts", false, 95, repeat_map_key},
    {"entry slid out of its map", false, 85, slide_out},
    {"unquoted boolean or number", false, 95, unquote_scalar},
    {"misspelt key", false, 95, misspell},
    {"label for annotation", false, 95, swap_sort},
});

}  // namespace

std::span<const Damage> all_damages() { return kDamages; }

std::optional<Damaged> inflict(const Damage& damage, std::string_view document, std::mt19937& random) {
  document::Tree tree;
  tree.read({document});
  if (!tree.root()["kind"].is_string()) return std::nullopt;
  const bool is_workload = find_kind(tree.root()["apiVersion"].string(), tree.root()["kind"].string()) != nullptr;
  std::vector<DamageSite> sites;
  collect_sites(tree, document, tree.root(), is_workload, sites);
  std::vector<const DamageSite*> left;
  left.reserve(sites.size());
  for (const DamageSite& site : sites) left.push_back(&site);
  // Not std::shuffle, whose order differs between libraries.
  for (document::Tape tape; !left.empty(); left.pop_back()) {
    std::swap(left[random() % left.size()], left.back());
    std::optional<Damaged> damaged = damage.apply(*left.back(), random);
    if (!damaged) continue;
    document::read_piece({damaged->broken}, {}, tape);
    if (tape.fault.has_value() == damage.breaks_syntax) return damaged;
  }
  return std::nullopt;
}

}  // namespace usher::testing
