#pragma once

#include <string_view>

// The ids that code outside validators/ needs. Every other id stands only in its rule's file.
namespace usher::rule_id {

// The manifest reader makes these findings, since no tree shows their faults.
inline constexpr std::string_view kSyntax = "structure/syntax";
inline constexpr std::string_view kMisplaced = "structure/misplaced";
inline constexpr std::string_view kDuplicateKey = "structure/duplicate-key";
inline constexpr std::string_view kUnknownKind = "structure/unknown-kind";

// An imported policy can set this one's severity.
inline constexpr std::string_view kUnknownQueue = "queue/unknown";

}  // namespace usher::rule_id
