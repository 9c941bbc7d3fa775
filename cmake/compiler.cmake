if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Most of the compiler's time goes into headers, so sources are compiled in batches.
# Names in anonymous namespaces must therefore differ within a folder.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

# Designated initializers leave out the fields that keep their defaults.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 misreads std::string's operator+ (GCC bug 105329); GCC 13 distrusts every function that returns a reference.
  add_compile_options(-Wno-restrict $<$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,13>:-Wno-dangling-reference>)
else()
  add_compile_options(-Wno-deprecated-declarations)  # libstdc++ 12's std::stable_sort calls a deprecated function.
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mpopcnt)  # Sets of nodes are counted with it.
endif()
# A short command spends much of its time in the dynamic loader.
# Some linkers take this option and then write a program that does not load.
include(CheckCXXSourceRuns)
set(CMAKE_REQUIRED_LINK_OPTIONS LINKER:--fatal-warnings,-z,pack-relative-relocs)
if(NOT CMAKE_CROSSCOMPILING)
  check_cxx_source_runs("int main() {}" usher_packed_relocations_load)
endif()
unset(CMAKE_REQUIRED_LINK_OPTIONS)
if(usher_packed_relocations_load)
  add_link_options(LINKER:-z,pack-relative-relocs)
endif()

if(USHER_SANITIZE)
  add_compile_options(-fsanitize=${USHER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options(-fno-sanitize=vptr)  # That check opens a pipe, so it fails in the test that uses up descriptors.
  add_link_options(-fsanitize=${USHER_SANITIZE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-Wno-tsan)  # Asio uses fences, which TSan cannot see.
  endif()
endif()
if(USHER_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# usher_library(NAME [LIBRARIES library...] [ALONE source...])
# Makes the current folder one archive. ALONE keeps a source with costly headers out of the batches.
function(usher_library name)
  cmake_parse_arguments(ARG "" "" "LIBRARIES;ALONE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  set_source_files_properties(${ARG_ALONE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # A source can include FOLDER/x.yaml.inc, which is FOLDER/x.yaml as a string literal.
  file(GLOB_RECURSE texts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.yaml)
  foreach(text ${texts})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${text})
    file(READ ${PROJECT_SOURCE_DIR}/${text} content)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${text}.inc CONTENT "R\"yaml(@content@)yaml\"\n" @ONLY)
  endforeach()
  set(targets usher_${name})
  if(name IN_LIST usher_profiled_folders)
    list(APPEND targets usher_${name}_instrumented)
  endif()
  foreach(target ${targets})
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR}/generated)
    target_link_libraries(${target} PUBLIC fmt::fmt PRIVATE ${ARG_LIBRARIES})
  endforeach()
endfunction()
