usher_library(document LIBRARIES Boost::headers nlohmann_json::nlohmann_json PkgConfig::libyaml ALONE json.cpp)
