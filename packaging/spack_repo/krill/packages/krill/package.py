"""Krill's recipe for Spack 1.0 and later."""

import os
from typing import List

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Krill(AutotoolsPackage, CudaPackage, ROCmPackage):
    """Sparse linear solvers for Fortran and C simulation codes, on GPUs and CPUs."""

    # The clone that holds this recipe.
    git = "file://" + os.path.realpath(os.path.join(__file__, *[os.pardir] * 6))

    license("MIT")

    version("main", branch="main")

    variant("fortran", default=True, description="Build the Fortran module")
    variant("mpi", default=True, description="Build the libraries for solves across ranks")
    variant("direct", default=True, description="Build the direct solver, from MUMPS")
    variant("petsc", default=False, when="+mpi", description="Build the PETSc plug-in")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("autoconf", type="build")
    depends_on("automake", type="build")
    depends_on("libtool", type="build")
    depends_on("pkgconfig", type="build", when="+petsc")

    depends_on("zlib-api")
    depends_on("mpi@3:", when="+mpi")
    depends_on("mumps@5.1:~mpi+double+complex~int64", when="+direct")
    depends_on("metis@5:", when="+direct")
    depends_on("petsc@3.18:+mpi+shared", when="+petsc")
    depends_on("cuda@12:", when="+cuda")
    depends_on("rocprim", when="+rocm")

    conflicts("+cuda", when="+rocm", msg="Krill takes one GPU back end")
    conflicts("cuda_arch=none", when="+cuda", msg="Name the GPUs, as in cuda_arch=90")

    def gpu_args(self) -> List[str]:
        spec = self.spec
        if spec.satisfies("+cuda"):
            names = [f"sm_{number}" for number in spec.variants["cuda_arch"].value]
            compiler = f"NVCC={spec['cuda'].prefix}/bin/nvcc"
            return ["--with-gpu=cuda", f"--with-gpu-arch={','.join(names)}", compiler]
        if spec.satisfies("+rocm"):
            # Code without a feature such as :xnack- runs with either setting of it.
            names = sorted({name.split(":")[0] for name in spec.variants["amdgpu_target"].value})
            compiler = f"HIPCC={spec['hip'].hipcc}"
            headers = f"GPUFLAGS=-O3 -I{spec['rocprim'].prefix}/include"
            return ["--with-gpu=hip", f"--with-gpu-arch={','.join(names)}", compiler, headers]
        return ["--with-gpu=no"]

    def configure_args(self) -> List[str]:
        spec = self.spec
        args = self.gpu_args()
        args.append("--enable-fortran" if spec.satisfies("+fortran") else "--disable-fortran")
        if spec.satisfies("+mpi"):
            args += ["--with-mpi", f"MPICC={spec['mpi'].mpicc}"]
            if spec.satisfies("+fortran"):
                args.append(f"MPIFC={spec['mpi'].mpifc}")
        else:
            args.append("--without-mpi")
        for wanted, package in (("+direct", "mumps"), ("+petsc", "petsc")):
            if spec.satisfies(wanted):
                args.append(f"--with-{package}={spec[package].prefix}")
            else:
                args.append(f"--without-{package}")
        return args
