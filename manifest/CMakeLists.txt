usher_library(manifest USES model document LIBRARIES Boost::headers)
