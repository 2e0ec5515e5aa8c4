cmake_minimum_required(VERSION 4.4)
project(game C)

find_package(libmsg 0.1 REQUIRED)

add_executable(game game.c)
target_link_libraries(game PRIVATE libmsg::libmsg)

add_executable(game-static game.c)
target_link_libraries(game-static PRIVATE libmsg::static)
