cmake_minimum_required(VERSION 4.4)
project(game C)

set(LMSG_OFFLINE ON)
add_subdirectory(msgcon)

add_executable(game game.c)
target_link_libraries(game PRIVATE libmsg::libmsg)
