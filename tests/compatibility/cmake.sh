#!/bin/sh
# A CMake project finds and uses a copy of the installation that has been moved elsewhere.
# shellcheck source=tests/compatibility/installed.sh
. "$(dirname -- "$0")/installed.sh"

require cmake
# Only the run paths that CMake sets may find Krill.
LD_LIBRARY_PATH=$(echo "${LD_LIBRARY_PATH-}" | tr : '\n' | grep -vxF "$libdir" | paste -sd :)

move() {
    set -- "$libdir"/libkrill* "$libdir/cmake/Krill" \
        "$(pkg-config --variable=includedir krill)"/krill*
    [ "$FC" = no ] || set -- "$@" "$(pkg-config --variable=fmoddir krill-fortran)"/krill*
    mkdir moved && tar -c "$@" | tar -x -C moved || return
    # The original stays, so the copy's run paths are spoiled, as if it had gone.
    nowhere=$(printf %s "$libdir" | tr -c / X)
    find moved -type f -name '*.so.*' -exec sed -i "s|$libdir|$nowhere|g" {} +
}

# configure FOLDER OPTION...
configure() {
    cmake -S "$here/project" -DKrill_DIR="$work/moved$libdir/cmake/Krill" -B "$@"
}

# The old place must appear in no command, and serve no library.
build() {
    configure build -DKRILL_COMPONENTS="$components" "$@" || return
    MAKEFLAGS='' cmake --build build --verbose >commands || { cat commands && return 1; }
    ! grep -F -e " $libdir/libkrill" commands && ! ldd build/use_* | grep -F "=> $libdir/libkrill"
}

components=krill
choose_for "$top/examples/heat.f90" && components="$components;fortran"
choose_for "$here/ranks.c" && components="$components;mpi"
choose_for "$here/ranks.f90" && components="$components;mpi_fortran"

# build_and_run_all KIND OPTION...
build_and_run_all() {
    kind=$1
    shift
    check "CMake builds with the $kind components $components" build "$@"
    for program in build/use_*; do
        case $program in *mpi*) uses_mpi=1 ;; *) uses_mpi=0 ;; esac
        check "the program that links the $kind Krill::${program#*use_} runs" run "$program"
    done
}

check "the installation can be copied" move
build_and_run_all default
if [ -f "$libdir/libkrill.a" ] && [ -z "$static" ]; then
    build_and_run_all static -DKrill_USE_STATIC_LIBS=ON
    check "the static programs need no shared Krill" needs_no_shared_krill build/use_*
fi
check "an unknown component is refused" \
    fails_with "no component" configure build -DKRILL_COMPONENTS=unknown
check "a later version is refused" \
    fails_with "version" configure build -DKRILL_COMPONENTS=krill -DKRILL_VERSION=999
finish
