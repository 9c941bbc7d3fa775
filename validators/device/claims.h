#pragma once

#include <memory>
#include <string>

#include "validators/subject.h"
#include "view/devices.h"

// Reads what pods ask of dynamic resource allocation into a Demand.
namespace usher::validators {

// The claims that the pods name, as far as they are known, and those for extended resources that a class backs.
std::vector<scheduling::ClaimDemand> read_claims(const Subject& subject, const PodSet& pods);

// The ResourceClaim that has been made for an entry of a stored pod's `resourceClaims`. It counts in place of its
// template, which may have changed or gone since. Empty if there is none.
std::string_view claim_made_for(const Subject& subject, const Value& entry);

// Whether a class may meet the request on a node that does not list the resource. The nodes must be known.
bool may_come_from_class(const Subject& subject, const Resource& request);
// The name of the class whose devices stand in for an extended resource. Empty if none does.
std::string_view class_backing(const Subject& subject, std::string_view resource);
// Its `extendedResourceName`, or else the resource that every class backs.
std::string resource_of_class(std::string_view name, const DeviceClass& device_class);

// The field by which the pods ask for the claim.
const Value& field_of(const PodSet& pods, const scheduling::ClaimDemand& claim);
// `the ResourceClaimTemplate "gpus"`
std::string name_claim(const scheduling::ClaimDemand& claim);
// The cluster object that holds it, for a finding to rest on.
ObjectName object_of_claim(const Subject& subject, const scheduling::ClaimDemand& claim);
// Adds those of all the claims that a quota is charged for.
void rest_on_claims(const Subject& subject, Finding& finding);

// The `devices` of the claim or template that is being judged. Absent for any other object.
const Value& own_devices(const Subject& subject);

// Whether a ResourceQuota's entry counts claims or their devices, and how much of it one pod takes.
bool is_quota_on_claims(std::string_view entry);
Quantity claims_quota_usage(std::string_view entry, const Subject& subject, const PodSet& pods);
// Adds what a finding about such an entry rests on, and why its number may surprise.
void explain_claims_quota(const Subject& subject, const PodSet& pods, Finding& finding);

}  // namespace usher::validators
