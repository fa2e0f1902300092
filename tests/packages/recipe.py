"""Usage: recipe.py VARIANT...

Prints the arguments that the Spack recipe gives configure, one on a line. The variants are words
such as +mpi and cuda_arch=90, and all others are off. Spack itself is a stand-in here, which checks
that the recipe uses only variants and dependencies that it has declared.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
from types import SimpleNamespace

TOP = os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "..")
WORDS = sys.argv[1:]

# What Spack's CudaPackage and ROCmPackage declare.
variants = {"cuda", "rocm", "cuda_arch", "amdgpu_target"}
dependencies = {"cuda": "+cuda", "hip": "+rocm"}


def prefix_of(name):
    if name == "cuda":
        return os.path.dirname(os.path.dirname(shutil.which("nvcc")))
    if name == "petsc":
        command = ["pkg-config", "--variable=prefix", "PETSc"]
        return subprocess.check_output(command, text=True).strip()
    return "/usr"


class Spec:
    variants = {
        word.split("=")[0]: SimpleNamespace(value=tuple(word.split("=")[1].split(",")))
        for word in WORDS
        if "=" in word
    }

    def satisfies(self, word):
        assert re.match(r"\+?(\w+)", word).group(1) in variants, f"{word} is not declared"
        return word in WORDS

    def __getitem__(self, name):
        when = dependencies[name]
        assert when is None or self.satisfies(when), f"{name} is no dependency of this spec"
        programs = {"mpicc": "mpicc", "mpifc": "mpifort", "hipcc": "hipcc"}
        found = {key: shutil.which(program) for key, program in programs.items()}
        return SimpleNamespace(prefix=prefix_of(name), **found)


def variant(name, *, default, description, when=None):
    variants.add(name)


def depends_on(spec, *, when=None, type=None):
    dependencies[re.match(r"[\w-]+", spec).group(0)] = when


def conflicts(spec, *, when, msg):
    if Spec().satisfies(spec) and Spec().satisfies(when):
        sys.exit(msg)


sys.modules["spack.package"] = SimpleNamespace(
    variant=variant,
    depends_on=depends_on,
    conflicts=conflicts,
    license=lambda name: None,
    version=lambda name, *, branch: None,
)
for module, name in (("autotools", "Autotools"), ("cuda", "Cuda"), ("rocm", "ROCm")):
    base = {f"{name}Package": type(name, (), {"spec": Spec()})}
    sys.modules[f"spack_repo.builtin.build_systems.{module}"] = SimpleNamespace(**base)

recipe = runpy.run_path(os.path.join(TOP, "packaging/spack_repo/krill/packages/krill/package.py"))
assert recipe["Krill"].git == "file://" + os.path.realpath(TOP), recipe["Krill"].git
print(*recipe["Krill"]().configure_args(), sep="\n")
