cmake_minimum_required(VERSION 4.4)
project(game CXX)

include(FetchContent)
FetchContent_Declare(libmsg GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
FetchContent_MakeAvailable(libmsg)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE libmsg::libmsg)
