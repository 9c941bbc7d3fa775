#pragma once

#include <string>

#include "base/field_path.h"
#include "base/value.h"

// Names for an object and its fields that stay the same when lines or items are added around them.
namespace usher::manifest {

// "Job ml/train", or "Job train" if it names no namespace.
std::string object_identity(const Value& object);
// As FieldPath::text(), but an item that has a name is known by it: spec.containers[name=main].image
std::string field_identity(const FieldPath& path, const Value& object);

}  // namespace usher::manifest
