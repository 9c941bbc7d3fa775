#pragma once

#include <array>
#include <memory_resource>
#include <optional>
#include <span>

#include "policy/house_rule.h"
#include "validators/house/reads.h"

namespace usher::validators {

// What house rules see of a workload, in one shape for all kinds. Each part is worked out when a rule first reads it.
// policy/house_shapes.cpp has the types.
class HouseVariables {
 public:
  explicit HouseVariables(const Subject& subject);
  HouseVariables(const HouseVariables&) = delete;

  // Sets `podSet` and `container`.
  void focus_on(const PodSet* pods, const Value* container = nullptr);
  // The init containers and the others.
  std::span<const cel::Val> containers_of(const PodSet& pods);

  cel::Val run(const cel::Program& program) { return program.run(values_, evaluation); }
  // Where a place is in the manifest, for the pod set and container in focus. Nothing if it has none there.
  std::optional<FieldPath> path_of(const HouseRule::Place& place);

  cel::Evaluation evaluation;

 private:
  class PodSetRecord final : public cel::Record {
   public:
    PodSetRecord(HouseVariables& all, const PodSet& pods) : all_(all), pods_(pods) {}
    cel::Val field(std::string_view name) const override;
    const Value& spec() const;

   private:
    HouseVariables& all_;
    const PodSet& pods_;
    mutable Document outline_;
    mutable cel::Val labels_, annotations_, requests_, containers_;
  };

  class WorkloadRecord final : public cel::Record {
   public:
    explicit WorkloadRecord(HouseVariables& all) : all_(all) {}
    cel::Val field(std::string_view name) const override;

   private:
    HouseVariables& all_;
    mutable cel::Val labels_, annotations_, requests_, pod_sets_;
  };

  cel::Val map_of(const StringMap& map, bool may_have_more);
  cel::Val map_of(const Resources& resources, bool may_have_more);
  cel::Val total_requests();
  cel::Val queue() const;

  const Subject& subject_;
  std::pmr::monotonic_buffer_resource outlines_;
  WorkloadRecord workload_{*this};
  std::vector<PodSetRecord> pod_sets_;
  NamespaceRecord namespace_{subject_, evaluation};
  std::array<cel::Val, HouseRule::kVariableCount> values_;
  const PodSet* pods_ = nullptr;
  const Value* container_ = nullptr;
};

}  // namespace usher::validators
