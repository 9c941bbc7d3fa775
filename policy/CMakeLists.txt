usher_library(policy LIBRARIES Boost::headers PkgConfig::libyaml PkgConfig::re2 pugixml::pugixml)
