usher_library(inspect LIBRARIES nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::re2 PkgConfig::yamlcpp Threads::Threads)
