# shellcheck shell=bash disable=SC2154 # .ci/run sets source_dir
# The stages of .ci/run. Each starts in an empty folder of its own, and stops at its first failure.

need() {
    "$source_dir/build-aux/install-packages" "$@"
}

# Puts nvcc on PATH. Debian's main archive has no CUDA, so the fall-back is conda-forge's.
need_cuda() {
    local toolkit=${XDG_CACHE_HOME:-$HOME/.cache}/krill/cuda
    PATH=$PATH:/usr/local/cuda/bin:$toolkit/bin
    if command -v nvcc >/dev/null; then return; fi
    if ! command -v micromamba >/dev/null; then
        echo "This stage needs the CUDA toolkit: put nvcc on PATH, or micromamba to fetch it." >&2
        return 1
    fi
    micromamba create --yes --prefix "$toolkit" --override-channels --channel conda-forge \
        cuda-version=13 cuda-nvcc-impl cuda-cudart-dev libcublas-dev libcusparse-dev
}

need_mpi() {
    need libopenmpi-dev openmpi-bin
}

need_mumps() {
    need libmumps-seq-dev libmetis-dev libopenblas-dev
}

need_peers() {
    need_mpi
    need petsc-dev libhypre-dev pkgconf
}

configure() {
    need autoconf automake libtool make gcc g++ gfortran libc6-dev zlib1g-dev
    need_mumps
    "$source_dir/configure" --enable-werror "$@"
}

check_exports() {
    "$source_dir/build-aux/check-exports" .libs/libkrill.so
}

stage_format() {
    need clang-format shellcheck black flake8 mypy python3-numpy
    cd "$source_dir" || return
    find . -regextype posix-extended -regex '.*\.(c|h|inc|cpp|hpp|hip|cu|cuh)' ! -path './fortran/*.inc' \
        -exec clang-format --dry-run --Werror {} +
    find . -name '*.sh' ! -name ltmain.sh ! -name tap-driver.sh -exec shellcheck --external-sources \
        configure .ci/{run,tidy} build-aux/{check-*,install-packages,quickstart,regenerate} {} +
    build-aux/check-layers
    black --quiet --check --diff --line-length 100 tests packaging
    (cd tests/bench/field && flake8 && mypy .)
    (cd packaging && flake8 . ../tests/packages && mypy spack_repo/krill/packages/krill/package.py)
}

stage_tidy() {
    need clang-tidy g++ gfortran libomp-dev zlib1g-dev
    need_cuda
    need_mumps
    need_peers
    "$source_dir/.ci/tidy"
}

# The README's way: in the source folder, with configure finding nvcc.
stage_cuda() {
    need_cuda
    need_peers
    need libpetsc3.18-dev-examples
    copy_tree .
    git init --quiet
    git add .
    build-aux/quickstart check --enable-werror --with-gpu-arch=sm_90 --with-mpi --with-mumps \
        --with-petsc
    build-aux/quickstart demo
    make bench bench-cpu bench-mpi bench-steps bench-sweep tests/file/bench
    check_exports

    echo "Changed by the build, or missing from .gitignore:"
    git status --porcelain | awk '!/^A / { print; found = 1 } END { exit found }'
}

# The other stages compile the host's code optimized.
stage_amd() {
    need hipcc libamdhip64-dev librocprim-dev rocm-device-libs
    configure --with-gpu=hip --with-gpu-arch=gfx90a,gfx1030 --without-mpi CFLAGS=-O0 FCFLAGS=-O0
    make
    make demo
    check_exports
}

# The GPU code alone, with the oldest CUDA and with the compiler of ROCm 6.4.
stage_toolchains() {
    local cache=${XDG_CACHE_HOME:-$HOME/.cache}/krill
    local cuda=$cache/cuda-12.0 rocm=$cache/rocm-device-libs-6.4
    local create=(micromamba create --yes --override-channels --channel conda-forge --prefix)
    need clang-19 clang-tools-19 lld-19 libamdhip64-dev librocprim-dev rocm-device-libs
    [[ -x $cuda/bin/nvcc ]] ||
        "${create[@]}" "$cuda" cuda-version=12.0 cuda-nvcc cuda-cudart-{dev,static} cuda-cccl
    [[ -d $rocm/lib/amdgcn ]] || "${create[@]}" "$rocm" --no-deps rocm-device-libs=6.4

    # Debian's device libraries lack gfx942, but its HIP headers call a fence in their hip.bc.
    cp -r "$rocm/lib/amdgcn/bitcode" .
    cp /usr/lib/*/amdgcn/bitcode/hip.bc bitcode
    local hip=(--rocm-path=/usr --hip-version=5.2.0 "--rocm-device-lib-path=$PWD/bitcode")
    compile_gpu_code gfx942 HIPCC="clang++-19 ${hip[*]}"
    compile_gpu_code sm_90 NVCC="$cuda/bin/nvcc"
}

# compile_gpu_code ARCHITECTURE COMPILER: the library's .hip files, in a folder of that name.
compile_gpu_code() (
    mkdir "$1"
    cd "$1" || return
    configure --with-gpu-arch="$1" "$2" --without-mpi --disable-fortran
    # shellcheck disable=SC2016 # make expands it
    make -f Makefile -f - gpu-objects <<<'gpu-objects: $(gpu_sources:.hip=.lo)'
)

stage_cpu() {
    configure --with-gpu=no
    make check
    check_exports
}

stage_sanitize() {
    need_mpi
    local flags='-O2 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all'
    configure --with-gpu=no --with-mpi CFLAGS="$flags" CXXFLAGS="$flags" FCFLAGS="$flags"
    KRILL_TEST_RANKS=3 make check
}

stage_emulated() {
    need_mpi
    configure --with-gpu=no --with-mpi --disable-fortran
    make check-emulated
    make check-emulated-mpi
}

# Its wrapper would call conda's own compiler. Its transports keep to this machine.
stage_mpich() {
    local mpich=${XDG_CACHE_HOME:-$HOME/.cache}/krill/mpich
    [[ -x $mpich/bin/mpicc ]] ||
        micromamba create --yes --override-channels --channel conda-forge --prefix "$mpich" mpich=4
    export MPICH_CC=gcc
    configure --with-gpu=no --with-mpi --disable-fortran CFLAGS=-O1 MPICC="$mpich/bin/mpicc" \
        MPIEXEC="$mpich/bin/mpiexec"
    make all tests/mpi/ranks
    KRILL_TEST_RANKS=2 make check-TESTS check_PROGRAMS= TESTS=tests/mpi/ranks.sh
}

# conda-forge's current PETSc brings an MPICH of its own.
stage_petsc() {
    local petsc=${XDG_CACHE_HOME:-$HOME/.cache}/krill/petsc
    need pkgconf
    [[ -f $petsc/lib/libpetsc.so ]] || micromamba create --yes --override-channels \
        --channel conda-forge --prefix "$petsc" 'petsc=*=real*' mpich
    export MPICH_CC=gcc
    configure --with-gpu=no --disable-fortran --with-mpi="$petsc" --with-petsc="$petsc" CFLAGS=-O0
    make all tests/petsc/plugin
    KRILL_TEST_RANKS=2 make check-TESTS check_PROGRAMS= check_LTLIBRARIES= TESTS=tests/petsc/plugin.sh
}

stage_packages() {
    local fpm=${XDG_CACHE_HOME:-$HOME/.cache}/krill/fpm
    need autoconf automake libtool make gcc g++ gfortran libc6-dev zlib1g-dev git python3
    need_cuda
    need_mumps
    need_peers
    [[ -x $fpm/bin/fpm ]] ||
        micromamba create --yes --override-channels --channel conda-forge --prefix "$fpm" fpm
    PATH=$PATH:$fpm/bin "$source_dir/tests/packages/install.sh"
}

stage_clang() {
    need clang libclang-rt-dev libomp-dev
    configure --with-gpu=no --without-mpi --disable-fortran
    make check-threads check-fuzz
}

# The other stages run the suite at full size; this one shows that the tarball is complete.
stage_dist() {
    need_mpi
    need pkgconf cmake flang-19
    configure --with-gpu=no
    env -u KRILL_TEST_DATA KRILL_TEST_SMALL=1 KRILL_TEST_RANKS=2 KRILL_TEST_REQUIRE_TOOLS=1 \
        make distcheck \
        DISTCHECK_CONFIGURE_FLAGS='--with-gpu=no --with-mpi --enable-static --with-pic --enable-werror CFLAGS=-O1 FCFLAGS=-O1'
}

stage_compilers() {
    need autoconf automake libtool make gcc g++ libc6-dev zlib1g-dev
    "$source_dir/build-aux/check-compilers" -O2 gfortran-15 ifx
}
