#!/bin/bash
# Usage: install.sh, in an empty folder
# Installs Krill in each way that docs/install.md gives, far from the source, and runs the demo with
# each. It needs git, fpm, nvcc, Python, MPI, MUMPS and PETSc.
set -euo pipefail
top=$(cd -- "$(dirname -- "$0")/../.." && pwd)
work=$PWD

git init --quiet --initial-branch=main origin
git -C origin --work-tree="$top" add .
git -C origin -c user.name=Krill -c user.email= commit --quiet --message=Krill
git clone --quiet "file://$work/origin" clone

# configure_as VARIANT...: as the Spack recipe would. `more` holds further arguments.
configure_as() {
    local listed arguments
    listed=$(python3 -B "$top/tests/packages/recipe.py" "$@")
    mapfile -t arguments <<<"$listed"
    "$source/configure" --enable-option-checking=fatal "${arguments[@]}" "${more[@]}" >summary
}

# The demo checks its own answer.
install_and_run_demo() {
    make install
    cd "$work"
    export PKG_CONFIG_PATH=$work/$1/lib/pkgconfig
    mkdir "demo-$1" && cd "demo-$1"
    # shellcheck disable=SC2046 # one word per flag
    gfortran "$work/$1/share/doc/krill/heat.f90" $(pkg-config --cflags --libs krill-fortran) -o heat
    ./heat
}

echo "== From a git URL"
source=. more=("--prefix=$work/from-git" CFLAGS=-O0 FCFLAGS=-O0)
(cd clone && configure_as +fortran && make dist)
(cd clone && install_and_run_demo from-git)
mv clone/krill-*.tar.gz . && rm -rf clone

echo "== From a tarball"
tar -xf krill-*.tar.gz && mkdir build
source=$(echo "$work"/krill-*/) more=("--prefix=$work/from-tarball" CFLAGS=-O0 FCFLAGS=-O0)
(cd build && configure_as +fortran +mpi +direct +petsc)
(cd build && install_and_run_demo from-tarball)
test -f from-tarball/lib/libkrill_petsc.so -a -f from-tarball/lib/libkrill_mpi_fortran.so
test -x from-tarball/lib/krill/krill-direct-real -a ! -e from-git/lib/krill

echo "== The recipe's GPU variants"
more=()
(cd build && configure_as +cuda cuda_arch=80,90 && grep 'GPU architectures *sm_80 sm_90$' summary)
if command -v hipcc >/dev/null; then
    (cd build && configure_as +rocm amdgpu_target=gfx90a:xnack- && grep 'tures *gfx90a$' summary)
fi
rm -rf build "$source"

echo "== As a dependency of an fpm project"
export PKG_CONFIG_PATH=$work/from-git/lib/pkgconfig
grep -x "version = \"$(pkg-config --modversion krill)\"" "$top/fpm.toml"
mkdir -p project/app && cd project
cp ../from-git/share/doc/krill/heat.f90 app/main.f90
printf '%s\n' 'name = "heat"' '[dependencies]' "krill.git = \"file://$work/origin\"" >fpm.toml
fpm run --flag -frecursive --link-flag "$(pkg-config --libs krill)"
