#!/usr/bin/env bash
# Cross-builds static libuv, cJSON, PCRE2, ncursesw, Lua and cmocka for Windows, from Debian's sources,
# into the folder given. It leaves the machine's own apt set-up as it is.
set -euo pipefail
readonly HOST=x86_64-w64-mingw32
readonly DIALECT='-std=gnu17 -fpermissive' # they are older than C23 and GCC 14's errors
prefix=$(realpath -m "${1:?a folder}")
readonly prefix work=$prefix/source

fetch() {
    local -r -a apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list"
        -o "Dir::Etc::SourceParts=$work/none" -o "Dir::State::Lists=$work/lists"
        -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$work"/{none,lists/partial,cache}
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Origin: Debian' 'Component: main' | sort -u >"$work/sources.list"
    "${apt[@]}" update
    (cd "$work" && "${apt[@]}" source "$@")
}

# with_cmake FOLDER OPTION...
with_cmake() {
    cmake -S "$1" -B "$1/build" -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$HOST-gcc \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="-O2 $DIALECT" \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF \
        -DCMAKE_POLICY_VERSION_MINIMUM=3.5 "${@:2}"
    cmake --build "$1/build" --target install
}

# describe NAME VERSION CFLAGS LIBS: upstream's own files name shared libraries, or are missing.
describe() {
    printf '%s\n' 'prefix=${pcfiledir}/..' "Name: $1" "Description: $1" "Version: $2" \
        "Cflags: -I\${prefix}/include $3" "Libs: -L\${prefix}/lib $4" >"$prefix/pkgconfig/$1.pc"
}

rm -rf "$prefix"
mkdir -p "$prefix/pkgconfig"
fetch libuv1 cjson pcre2 ncurses lua5.4 cmocka

with_cmake "$work"/libuv1-*/ -DLIBUV_BUILD_TESTS=OFF -DBUILD_TESTING=OFF
describe libuv 1 '' '-luv_a -lws2_32 -liphlpapi -lpsapi -luserenv -ladvapi32 -luser32'

with_cmake "$work"/cjson-*/ -DENABLE_CJSON_TEST=OFF -DENABLE_CUSTOM_COMPILER_FLAGS=OFF \
    -DENABLE_HIDDEN_SYMBOLS=ON -DENABLE_PUBLIC_SYMBOLS=OFF
describe libcjson 1 '-I${prefix}/include/cjson -DCJSON_HIDE_SYMBOLS' -lcjson

with_cmake "$work"/pcre2-*/ -DPCRE2_BUILD_TESTS=OFF -DPCRE2_BUILD_PCRE2GREP=OFF \
    -DPCRE2_SUPPORT_JIT=ON -DPCRE2_SUPPORT_LIBZ=OFF
describe libpcre2-8 10 -DPCRE2_STATIC -lpcre2-8

with_cmake "$work"/cmocka-*/ -DWITH_EXAMPLES=OFF -DWITH_STATIC_LIB=ON
describe cmocka 1 '' -lcmocka-static

cd "$work"/lua5.4-*/src
rm lua.c luac.c
$HOST-gcc -O1 -c ./*.c
$HOST-ar rcs "$prefix/lib/liblua.a" ./*.o
cp lua.h luaconf.h lualib.h lauxlib.h "$prefix/include"
describe lua5.4 5.4 '' -llua

cd "$work"/ncurses-*/
./configure --host=$HOST --prefix="$prefix" --enable-widec --enable-term-driver --enable-sp-funcs \
    --without-{cxx,cxx-binding,ada,manpages,progs,tests,debug} --disable-db-install \
    CFLAGS="-O1 $DIALECT"
make -j"$(nproc)" -C include install
make -j"$(nproc)" -C ncurses install
describe ncursesw 6 '-I${prefix}/include/ncursesw -DNCURSES_STATIC' -lncursesw

rm -rf "$work"
