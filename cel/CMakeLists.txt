usher_library(cel LIBRARIES PkgConfig::re2)
