#pragma once

#include <memory>
#include <string>

#include "validators/subject.h"
#include "view/devices.h"

// Reads what pods ask of dynamic resource allocation into a Demand.
namespace usher::validators {

// The claims that the pods name, as far as they are known, and those for extended resources that a class backs.
std::vector<scheduling::ClaimDemand> read_claims(const Subject& subject, const PodSet& pods);

// The name of the class whose devices stand in for an extended resource. Empty if none does.
std::string_view class_backing(const Subject& subject, std::string_view resource);
// Every class also backs the resource that has this before its name.
inline constexpr std::string_view kClassResourcePrefix = "deviceclass.resource.kubernetes.io/";

// The field by which the pods ask for the claim.
const Value& field_of(const PodSet& pods, const scheduling::ClaimDemand& claim);
// `the ResourceClaimTemplate "gpus"`
std::string name_claim(const scheduling::ClaimDemand& claim);
// The cluster object that holds it, for a finding to rest on.
ObjectName object_of_claim(const Subject& subject, const scheduling::ClaimDemand& claim);

// The `devices` of the claim or template that is being judged. Absent for any other object.
const Value& own_devices(const Subject& subject);

// Whether a ResourceQuota's entry counts claims or their devices, and how much of it one pod takes.
bool is_quota_on_claims(std::string_view entry);
Quantity claims_quota_usage(std::string_view entry, const Subject& subject, const PodSet& pods);
// Adds what a finding about such an entry rests on, and why its number may surprise.
void explain_claims_quota(const Subject& subject, const PodSet& pods, Finding& finding);

}  // namespace usher::validators
