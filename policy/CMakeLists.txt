usher_library(policy USES model LIBRARIES Boost::headers PkgConfig::libyaml PkgConfig::re2 pugixml::pugixml)
