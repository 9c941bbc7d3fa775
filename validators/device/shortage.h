#pragma once

#include <string>

#include "scheduling/device_shortage.h"
#include "validators/subject.h"
#include "workload/report.h"

// Words for devices that are short.
namespace usher::validators {

// `claim` names it in the message. `devices` is its text if it is the object being judged, and is otherwise absent.
void report_device_shortage(const scheduling::DeviceShortage& shortage, const std::string& claim, const Value& field,
                            const Value& devices, Report& report);

// For a fit that lacks devices, whether they are claimed or shared.
void report_lack_of_devices(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report);

// "8 devices of the class "gpu.example.com"", or "0.5 of a GPU".
std::string describe_devices(const scheduling::DeviceDemand& demand);

}  // namespace usher::validators
