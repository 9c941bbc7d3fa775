usher_library(policy USES model document LIBRARIES Boost::headers PkgConfig::re2 pugixml::pugixml)
