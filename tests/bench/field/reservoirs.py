"""Flow through rock like that of the tenth SPE comparative study, in ft, days, psi, mD and cP."""

from functools import reduce
from operator import add

import numpy as np
from numpy.random import Generator
from scipy import sparse

from meshes import Array, grid_points, grid_shape, random_field
from schemes import Faces, System, grid_faces

DARCY = 0.00633


def spe10_like(count: float, rng: Generator) -> tuple[Faces, Array, Array]:
    """Two-point transmissibilities in mD ft, each cell's well index, and its size in ft."""
    shape = layers, _, _ = grid_shape((85, 220, 60), count)
    sizes = np.array([170, 2200, 1200]) / shape
    noise = random_field(shape, np.array([2, 150, 150]) / sizes, rng)
    fluvial = (np.arange(layers) >= 0.41 * layers)[:, None, None]
    sand = fluvial & (
        np.abs(random_field(shape, np.array([2, 400, 100]) / sizes, rng, decay=3)) < 0.45
    )
    bedded = 1 + 0.7 * rng.standard_normal((layers, 1, 1)) + noise
    horizontal = 10 ** np.clip(
        np.where(sand, 2.8 + 0.5 * noise, np.where(fluvial, noise - 1, bedded)), -3, 4.3
    )
    vertical = horizontal * np.where(sand | (~fluvial & (horizontal > 30)), 0.3, 1e-3)
    widths = [np.full(count, size) for count, size in zip(shape, sizes)]
    faces = reduce(add, grid_faces(widths, np.stack([vertical, horizontal, horizontal], axis=-1)))
    peaceman = 2 * np.pi * sizes[0] / np.log(0.14 * np.hypot(*sizes[1:]) / 0.3)
    return faces, peaceman * horizontal, sizes


def five_spot(length: int, width: int) -> list[tuple[int, int]]:
    """The injector, and then the producers."""
    return [(length // 2, width // 2), (0, 0), (0, -1), (-1, 0), (-1, -1)]


def reservoir(unknowns: int, rng: Generator) -> System:
    """SPE10-like two-point flux: layers and channels over 7 decades, flat cells, five wells in the
    last rows"""
    faces, well_index, _ = spe10_like(unknowns, rng)
    shape = layers, length, width = well_index.shape
    cells = well_index.size
    for well, (y, x) in enumerate(five_spot(length, width)):
        perforations = np.arange(cells).reshape(shape)[:, y, x]
        faces += Faces(perforations, np.full(layers, cells + well), well_index[:, y, x])
    tubing, rhs = np.zeros(cells + 5), np.zeros(cells + 5)
    tubing[-4:] = 1e5  # four producers flow to fixed pressures, and one injector has a fixed rate
    rhs[-5:] = 4.4e6, *(tubing[-4:] * rng.uniform(-20, 0, 4))
    return System(faces.matrix(tubing), rhs)


def rough_solution(matrix: sparse.csr_matrix, rhs: Array, guess: Array) -> Array:
    """Some steps of conjugate gradients, which balance each cell's fluxes as well as an early
    Newton iterate does."""
    solution, residual, inverse = guess.copy(), rhs - matrix @ guess, 1 / matrix.diagonal()
    direction, last = np.zeros_like(guess), 1.0
    for _ in range(300):
        product = residual @ (inverse * residual)
        direction = inverse * residual + product / last * direction
        image, last = matrix @ direction, product
        step = product / (direction @ image)
        solution += step * direction
        residual -= step * image
    return solution


def flux_blocks(faces: Faces, pressure: Array, mobility: Array, slope: Array) -> list[Array]:
    """The derivatives of each face's two upwind fluxes by the unknowns on its left, and on its
    right."""
    drop = pressure[faces.left] - pressure[faces.right]
    upwind = np.where(drop > 0, faces.left, faces.right)
    by_pressure = faces.conductance[:, None] * mobility[upwind]
    by_saturation = (faces.conductance * drop)[:, None] * slope[upwind]
    return [
        np.stack([sign * by_pressure, by_saturation * (upwind == side)[:, None]], axis=2)
        for sign, side in ((1, faces.left), (-1, faces.right))
    ]


def twophase(unknowns: int, rng: Generator) -> System:
    """Jacobian of a fully implicit water flood in that rock, 30-day step: each cell's water and oil
    balances by its pressure and saturation"""
    faces, well_index, sizes = spe10_like(unknowns / 2, rng)
    shape, cells, quality = (
        well_index.shape,
        well_index.size,
        well_index.ravel() / well_index.mean(),
    )
    faces.conductance *= DARCY
    points = grid_points([np.arange(n) * size for n, size in zip(shape, sizes)]).reshape(-1, 3)
    wells = np.array([np.arange(cells).reshape(shape)[:, y, x] for y, x in five_spot(*shape[1:])])
    reach = np.array([np.hypot(*(points - points[well[0]])[:, 1:].T) for well in wells]) + 10
    index, bottom_hole = np.zeros(cells), np.full(cells, 4000.0)
    index[wells], bottom_hole[wells[0]] = DARCY * well_index.ravel()[wells], 8000

    # The share of the movable fluid that is water, and quadratic relative permeabilities.
    wet = 0.7 * np.sqrt(np.clip(1 - reach[0] / (400 * quality**0.15), 0, 1))
    mobility = np.column_stack([wet**2 / 0.3, (1 - wet) ** 2 / 3])
    slope = np.column_stack([2 * wet / 0.3, -2 * (1 - wet) / 3]) / 0.6
    total = mobility.sum(axis=1)
    mean = Faces(
        faces.left, faces.right, faces.conductance * (total[faces.left] + total[faces.right]) / 2
    )
    radial = 6500 + 100 * (np.log(reach[1:]).sum(axis=0) - 4 * np.log(reach[0]))
    pressure = rough_solution(mean.matrix(index * total), index * total * bottom_hole, radial)

    pores = sizes.prod() * np.clip(0.2 + 0.04 * np.log10(quality), 0.02, 0.35)
    saturation = np.column_stack([0.2 + 0.6 * wet, 0.8 - 0.6 * wet])
    storage = np.stack([3e-6 * saturation, np.tile([1, -1], (cells, 1))], axis=2)
    flowing, change = mobility.copy(), slope.copy()
    for value in flowing, change:  # The injector puts in only water.
        value[wells[0]] = np.outer(value[wells[0]].sum(axis=1), [1, 0])
    drawdown = (pressure - bottom_hole)[:, None]
    own = pores[:, None, None] / 30 * storage
    own += index[:, None, None] * np.stack([flowing, change * drawdown], axis=2)
    left, right = flux_blocks(faces, pressure, mobility, slope)
    flux = left[:, :, 0] * (pressure[faces.left] - pressure[faces.right])[:, None]
    residual = index[:, None] * flowing * drawdown
    residual += np.column_stack([faces.outflow(phase, cells) for phase in flux.T])

    rows = np.concatenate([np.arange(cells), faces.left, faces.left, faces.right, faces.right])
    columns = np.concatenate([np.arange(cells), faces.left, faces.right, faces.left, faces.right])
    places = [
        (2 * at[:, None, None] + within).ravel()
        for at, within in zip((rows, columns), np.indices((2, 2)))
    ]
    matrix = sparse.csr_matrix((np.concatenate([own, left, right, -left, -right]).ravel(), places))
    return System(matrix, -residual.ravel(), points, block=2, symmetric=False, definite=False)
