# libmsg alone, as the target libmsg::libmsg, for a game's FetchContent or add_subdirectory.
# meson builds and installs the whole project.
cmake_minimum_required(VERSION 4.4)
file(STRINGS meson.build version REGEX "^  version: ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(libmsg VERSION ${version} LANGUAGES C)

if(CMAKE_C_COMPILER_ID MATCHES Clang)
  set(oldest 22)
elseif(WIN32)
  set(oldest 15)
else()
  set(oldest 16)
endif()
if(MSVC OR CMAKE_C_COMPILER_VERSION VERSION_LESS oldest)
  message(FATAL_ERROR "libmsg is C23, and needs GCC 16 (15 for Windows) or clang 22; name one in CC")
endif()

option(LMSG_OFFLINE "A libmsg for shipping, with no thread, recorder, transport or libuv" OFF)

if(LMSG_OFFLINE)
  set(folders protocol/base protocol/system protocol/text protocol/format protocol/recorder
    libmsg/control libmsg/offline)
else()
  set(folders protocol/base protocol/system protocol/text protocol/wire protocol/format
    protocol/recorder protocol/recovery
    libmsg/platform libmsg/log libmsg/stream libmsg/control libmsg/server libmsg/lifecycle)
endif()

set(sources "")
foreach(folder IN LISTS folders)
  file(STRINGS ${folder}/sources.txt names)
  list(TRANSFORM names PREPEND ${folder}/)
  list(APPEND sources ${names})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/sources.txt)
endforeach()
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "_posix\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "_windows\\.c$")
endif()

add_library(libmsg ${sources})
add_library(libmsg::libmsg ALIAS libmsg)
set_target_properties(libmsg PROPERTIES OUTPUT_NAME msg DEFINE_SYMBOL LMSG_BUILD_SHARED
  C_STANDARD 23 C_STANDARD_REQUIRED ON C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(libmsg PUBLIC libmsg/include PRIVATE libmsg protocol)
target_compile_definitions(libmsg PRIVATE
  _GNU_SOURCE _FILE_OFFSET_BITS=64 LMSG_VERSION="${PROJECT_VERSION}")

find_package(Threads REQUIRED)
target_link_libraries(libmsg PRIVATE Threads::Threads "$<IF:$<PLATFORM_ID:Windows>,advapi32,m>")
if(BUILD_SHARED_LIBS)
  # Threads that have logged call into the library when they end, so it is never unloaded.
  target_link_options(libmsg PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>")
endif()

# Links the first of the remaining arguments that the game's build has as a target, or else the
# library that is installed.
function(lmsg_depend_on name header)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      target_link_libraries(libmsg PRIVATE ${target})
      return()
    endif()
  endforeach()
  find_path(LMSG_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name} REQUIRED)
  find_library(LMSG_${name}_LIBRARY ${name} REQUIRED)
  target_include_directories(libmsg SYSTEM PRIVATE "${LMSG_${name}_INCLUDE_DIR}")
  target_link_libraries(libmsg PRIVATE "${LMSG_${name}_LIBRARY}")
endfunction()

if(NOT LMSG_OFFLINE)
  lmsg_depend_on(uv uv.h libuv::uv_a libuv::uv uv_a uv)
  lmsg_depend_on(cjson cJSON.h)
endif()
