usher_library(manifest LIBRARIES Boost::headers)
