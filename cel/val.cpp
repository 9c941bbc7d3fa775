#include "cel/val.h"

#include <charconv>

namespace usher::cel {

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::kNull: return "null_type";
    case Kind::kBool: return "bool";
    case Kind::kInt: return "int";
    case Kind::kUint: return "uint";
    case Kind::kDouble: return "double";
    case Kind::kString:
    case Kind::kPattern: return "string";
    case Kind::kBytes: return "bytes";
    case Kind::kList: return "list";
    case Kind::kMap: return "map";
    case Kind::kTimestamp: return "google.protobuf.Timestamp";
    case Kind::kDuration: return "google.protobuf.Duration";
    case Kind::kType: return "type";
    case Kind::kOptional: return "optional_type";
    case Kind::kQuantity: return "kubernetes.Quantity";
    case Kind::kSemver: return "kubernetes.Semver";
    case Kind::kUrl: return "kubernetes.URL";
    case Kind::kIp: return "net.IP";
    case Kind::kCidr: return "net.CIDR";
    case Kind::kFormat: return "kubernetes.NamedFormat";
    default: return "dyn";
  }
}

Val Val::real(double value) {
  Val val(Kind::kDouble);
  val.real_ = value;
  return val;
}

Val Val::timestamp(std::int64_t seconds, std::uint32_t nanoseconds, std::int16_t zone_minutes) {
  Val val = number(Kind::kTimestamp, seconds);
  val.size_ = nanoseconds;
  val.zone_minutes_ = zone_minutes;
  return val;
}

Val Val::map(std::span<const Entry> entries) { return pointing(Kind::kMap, entries.data(), entries.size()); }

Val Val::map(const MapWithFallback& map) { return pointing(Kind::kMap, &map, map.entries.size(), Form::kWithFallback); }

Val Val::other_json(const Value& node) {
  if (node.is_object()) return pointing(Kind::kMap, &node, node.filled().size(), Form::kJson);
  if (node.is_array()) return pointing(Kind::kList, &node, node.filled().size(), Form::kJson);
  if (!node.is_set()) return node.exists() ? null() : unknown();
  if (node.type() == Type::kBoolean) return boolean(node.is_true());
  if (const auto whole = node.integer()) return integer(*whole);
  double value = 0;
  std::from_chars(node.text().data(), node.text().data() + node.text().size(), value);
  return real(value);
}

}  // namespace usher::cel
