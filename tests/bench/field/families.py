"""The systems. Each takes a number of unknowns, which it meets roughly, and a random generator."""

from functools import partial, reduce
from itertools import combinations
from operator import add
from typing import Callable

import numpy as np
from numpy.random import Generator
from scipy import ndimage, optimize, sparse, spatial

from meshes import (
    Array,
    add_midpoints,
    box_grid,
    delaunay_box,
    distance_to,
    grid_points,
    grid_shape,
    random_field,
    refine,
    wall_stretched,
)
from reservoirs import reservoir, twophase
from schemes import (
    Batch,
    Faces,
    System,
    assemble,
    diffusion,
    dual_faces,
    elasticity,
    gram,
    grid_faces,
    load,
    restrict,
)
from shells import assemble_rectangles, fix_unknowns, rectangle_stiffness


def tets(unknowns: int, rng: Generator, quadratic: bool = False) -> System:
    """P1 heat conduction on graded tetrahedra; heated inclusions conduct 1000 times better"""
    distance = distance_to(rng.uniform(0.2, 0.8, (6, 3)) * (2, 1, 1))
    points, cells = delaunay_box(
        (2, 1, 1), lambda x: 0.07 + np.abs(distance(x) - 0.13), unknowns / 8.3, rng
    )
    metal = distance(points[cells].mean(axis=1)) < 0.13
    points, cells = add_midpoints(points, cells) if quadratic else refine(points, cells)
    metal = np.repeat(metal, len(cells) // len(metal))
    matrix = assemble(points, cells, partial(diffusion, conductivity=np.where(metal, 1000.0, 1.0)))
    return restrict(System(matrix, load(points, cells, 100.0 * metal)), free=points[:, 2] > 0)


def tets2(unknowns: int, rng: Generator) -> System:
    """the same with quadratic (P2) tetrahedra"""
    return tets(unknowns, rng, quadratic=True)


def elastic(unknowns: int, rng: Generator, quadratic: bool = False) -> System:
    """P1 tetrahedra, a curved and tapered steel bracket (8:1), clamped at one end and loaded at the
    other"""
    box, cells = delaunay_box(
        (8, 1, 1), lambda x: 1 + 0.4 * x[:, 0], unknowns / (23 if quadratic else 3), rng
    )
    near_tip = box[cells, 0].mean(axis=1) > 7.7
    box, cells = add_midpoints(box, cells) if quadratic else (box, cells)
    angle, radius = box[:, 0] / 6, 6 + (box[:, 2] - 0.5) * (1 - 0.04 * box[:, 0])
    points = 0.02 * np.column_stack([radius * np.sin(angle), box[:, 1], radius * np.cos(angle)])
    steel = partial(elasticity, young=np.full(len(cells), 210e9), poisson=np.full(len(cells), 0.3))
    matrix, share = assemble(points, cells, steel, block=3), load(points, cells, 1.0 * near_tip)
    return restrict(
        System(matrix, np.kron(share / share.sum(), (0, 200, -1000)), points, block=3),
        box[:, 0] > 0,
    )


def elastic2(unknowns: int, rng: Generator) -> System:
    """the same with quadratic (P2) tetrahedra, as structural codes use"""
    return elastic(unknowns, rng, quadratic=True)


def rubber(unknowns: int, rng: Generator) -> System:
    """B-bar hexahedra, a curved rubber pad (nu 0.49) with inclusions 1000 times stiffer, pressed
    and sheared"""
    box, cells = box_grid(grid_shape((3, 2, 1), unknowns / 3))
    stiff = distance_to(rng.random((40, 3)) * (3, 2, 1))(box[cells].mean(axis=1) * (3, 2, 1)) < 0.16
    angle, radius = box[:, 0], 2.5 + box[:, 2]
    points = 0.01 * np.column_stack([radius * np.sin(angle), 2 * box[:, 1], radius * np.cos(angle)])
    young, poisson = np.where(stiff, 3e9, 3e6), np.where(stiff, 0.3, 0.49)
    matrix = assemble(points, cells, lambda batch: elasticity(batch, young, poisson, True), block=3)
    imposed = np.outer(box[:, 2] == 1, (0, 3e-4, -2e-4)).ravel()
    return restrict(
        System(matrix, -(matrix @ imposed), points, block=3), box[:, 2] % 1 > 0, renumber=False
    )


def shell(unknowns: int, rng: Generator) -> System:
    """the Scordelis-Lo roof under its own weight, MITC4 shells, six unknowns to a node; its edge
    sags 0.30"""
    side = grid_shape((1, 1), unknowns / 6)[0]
    box, cells = box_grid((side, side))
    angle = np.radians(80 * box[:, 0] - 40)
    points = np.column_stack([25 * np.sin(angle), 50 * box[:, 1], 25 * np.cos(angle)])
    sides = np.linalg.norm(points[cells[0, [2, 1]]] - points[cells[0, 0]], axis=1)
    matrix = assemble_rectangles(points, cells, rectangle_stiffness(sides, 4.32e8, 0.0, 0.25))
    fixed = np.outer(box[:, 1] % 1 == 0, (1, 0, 1, 0, 0, 0)) > 0
    fixed[side * (side // 2), 1] = True
    weight = np.outer(np.bincount(cells.ravel()) * sides.prod() / 4, (0, 0, -90, 0, 0, 0))
    return System(fix_unknowns(matrix, fixed.ravel()), (weight * ~fixed).ravel(), points, block=6)


def channel(unknowns: int, rng: Generator) -> System:
    """pressure in a turbulent channel, periodic along the walls, cell aspect ratios to 5000;
    singular"""
    shape = span, height, length = grid_shape((1, 1, 1.5), unknowns)
    step = 4 * np.pi / length
    strength = optimize.brentq(lambda s: 2 * wall_stretched(height, s)[1] - step / 5000, 0.1, 15)
    widths = [
        np.full(span, np.pi / span),
        2 * np.diff(wall_stretched(height, strength)),
        np.full(length, step),
    ]
    across, sizes = grid_faces(widths, np.ones(3), periodic=(0, 2)), grid_points(widths)
    damping = np.tanh(20 * (1 - np.abs(np.cumsum(widths[1]) - widths[1] / 2 - 1)))[:, None]
    eddies = [damping * random_field(shape, np.array(shape) / 20, rng, decay=11 / 6) for _ in shape]
    flux = [
        (eddy * sizes.prod(axis=-1) / sizes[..., axis]).ravel()[across[axis].left]
        for axis, eddy in enumerate(eddies)
    ]
    faces, cells = reduce(add, across), span * height * length
    return System(
        faces.matrix(np.zeros(cells)), -faces.outflow(np.concatenate(flux), cells), singular=True
    )


def bubbles(unknowns: int, rng: Generator) -> System:
    """pressure in water with a bubble to every 4000 cells, density ratio 1000, closed tank;
    singular"""
    shape = grid_shape((2, 1, 1), unknowns)
    radii = rng.uniform(3, 6, 2 + unknowns // 4000)
    centres = spatial.cKDTree(rng.random((len(radii), 3)) * shape)
    distance, nearest = centres.query(grid_points([np.arange(n) + 0.5 for n in shape]))
    gas = (1 - np.tanh(2 * (distance - radii[nearest]))) / 2
    density, curvature = 1000 - 999 * gas, (2 / np.maximum(distance, 1)).ravel()
    upward, *level = grid_faces([np.ones(n) for n in shape], 1 / density[..., None])
    faces = reduce(add, level, upward)
    tension = (
        3e4
        * faces.conductance
        * curvature[faces.left]
        * (gas.flat[faces.right] - gas.flat[faces.left])
    )
    gravity = np.arange(len(tension)) < len(upward.left)
    return System(
        faces.matrix(np.zeros(gas.size)), -faces.outflow(tension - gravity, gas.size), singular=True
    )


def polyhedra(unknowns: int, rng: Generator) -> System:
    """finite-volume pressure on polyhedra (a tetrahedral mesh's dual), 10 prism layers on two
    walls, one outlet"""
    core = optimize.brentq(lambda n: n + 32 * n ** (2 / 3) - unknowns, 0, unknowns)
    wake = distance_to(np.linspace((1, 0.5, 0.3), (2.5, 0.5, 0.5), 20))
    points, cells = refine(*delaunay_box((4, 1, 1), lambda x: 0.3 + wake(x), core / 8, rng))
    faces, area = dual_faces(points, cells)
    speed = 1 - 0.8 * np.exp(-((wake(points) / 0.2) ** 2))
    rhs = -faces.outflow(area[:, 0] * (speed[faces.left] + speed[faces.right]) / 2, len(points)) * (
        points[:, 0] % 4 > 0
    )
    outlet = np.maximum(-faces.outflow(area[:, 0], len(points)), 0) ** 0.5 * 2 * (points[:, 0] == 4)
    for wall in (points[:, 2] == 0, points[:, 2] == 1):
        touching = cells[wall[cells].sum(axis=1) == 3]
        below, triangles = np.unique(touching[wall[touching]], return_inverse=True)
        plan = points[below, :2], triangles.reshape(-1, 3)
        sides, footprint = dual_faces(*plan)[0], load(*plan, np.ones(len(touching)))
        at_outlet = 2.0 * (plan[0][:, 0] == 4)
        for thickness in 0.5 * footprint.mean() ** 0.5 / 1.4 ** np.arange(10):
            layer = len(rhs) + np.arange(len(below))
            faces += Faces(below, layer, footprint / (1.2 * thickness)) + Faces(
                layer[sides.left], layer[sides.right], thickness * sides.conductance
            )
            below, rhs, outlet = (
                layer,
                np.append(rhs, 0 * footprint),
                np.append(outlet, thickness * at_outlet),
            )
    return restrict(System(faces.matrix(outlet), rhs), free=np.ones(len(rhs), bool))


def ocean(unknowns: int, rng: Generator) -> System:
    """implicit free surface on P1 triangles: coasts, islands, shelves, depths of 10 m to 5 km"""
    relief = random_field((768, 512), (60, 60), rng, decay=2.4)
    basins = ndimage.label(relief < np.quantile(relief, 0.7))[0]
    sea = basins == 1 + np.bincount(basins.ravel())[1:].argmax()

    def sample(image: Array, x: Array) -> Array:
        return ndimage.map_coordinates(image, 256 * x.T, order=1, mode="nearest")

    offshore = partial(
        sample, ndimage.distance_transform_edt(sea) - ndimage.distance_transform_edt(~sea)
    )

    def spacing(x: Array) -> Array:
        return np.where(offshore(x) < -2, 200, 6 + offshore(x) ** 2 / (10 + np.abs(offshore(x))))

    points, cells = delaunay_box((3, 2), spacing, unknowns / 3.6, rng)
    points, cells = refine(points, cells[offshore(points[cells].mean(axis=1)) > 0])
    used, cells = np.unique(cells.ravel(), return_inverse=True)
    points, cells = points[used], cells.reshape(-1, 3)
    depth = 10 + 5000 * np.tanh(offshore(points[cells].mean(axis=1)) / 15) ** 2
    stirring, points = sample(random_field(sea.shape, (10, 10), rng, decay=3), points), 2e6 * points
    area = load(points, cells, np.ones(len(cells)))
    time_step = area.mean() ** 0.5 / 10  # as in ocean models: 1000 s on a 10 km mesh
    matrix = assemble(
        points, cells, partial(diffusion, conductivity=9.81 * time_step**2 * depth)
    ) + sparse.diags(area)
    return restrict(System(matrix.tocsr(), 0.1 * area * stirring), free=np.ones(len(points), bool))


def momentum(unknowns: int, rng: Generator) -> System:
    """steady upwind convection-diffusion in a driven cavity with vortices, cell Peclet to 1000;
    unsymmetric"""
    shape = grid_shape((1, 1, 1), unknowns)
    edges = [wall_stretched(count, 1.5) for count in shape]
    widths = [np.diff(edge) for edge in edges]
    z, y, x = np.meshgrid(*edges, indexing="ij", sparse=True)
    phase, envelope = rng.uniform(0, 2 * np.pi), np.sin(np.pi * x) * np.sin(np.pi * y) * np.sin(
        np.pi * z
    )
    swirl = envelope * (
        np.sin(np.pi * x) * np.sin(np.pi * y**2) + 0.4 * np.sin(3 * np.pi * x + phase) * (1 - y)
    )
    swirl = (
        swirl[1:] * widths[0][:, None, None]
    )  # a vector potential, integrated along z edges and x edges
    rolls = (0.2 * envelope * np.sin(4 * np.pi * z) * np.sin(np.pi * y))[..., 1:] * widths[2]
    curl = [
        np.diff(rolls, axis=1)[1:-1],
        (np.diff(swirl, axis=2) - np.diff(rolls, axis=0))[:, 1:-1],
        -np.diff(swirl, axis=1)[..., 1:-1],
    ]
    flux, faces = np.concatenate([part.ravel() for part in curl]), reduce(
        add, grid_faces(widths, np.ones(3))
    )
    sizes = grid_points(widths)
    to_side = 2 * sizes.prod(axis=-1, keepdims=True) / sizes**2
    on_side = grid_points([np.isin(np.arange(count), (0, count - 1)) for count in shape])
    lid = (to_side[..., 1] * (np.arange(shape[1]) == shape[1] - 1)[:, None]).ravel()
    flux *= 1000 / np.abs(flux / faces.conductance).max()
    return System(
        faces.matrix((to_side * on_side).sum(axis=-1).ravel(), flux),
        lid,
        symmetric=False,
        definite=False,
    )


def plasma(unknowns: int, rng: Generator) -> System:
    """2-D Q1 heat pulse along a diverted tokamak's field lines, anisotropy 1e4 (edge) to 1e6
    (core), one step"""
    box, cells = box_grid(grid_shape((3, 2), unknowns))
    points = box @ np.array([[0, 1.5], [1, 0]])
    time_step, wires = 1e-5, [
        ((0.5, 0.9), 1.0, 0.2),
        ((0.45, -0.05), 0.6, 0.05),
    ]  # place, current, radius

    def conduction(batch: Batch) -> Array:
        where = batch.values @ points[cells[batch.span]]
        field = sum(
            current
            * (where - place)[..., ::-1]
            * (-1, 1)
            / (((where - place) ** 2).sum(axis=-1, keepdims=True) + radius**2)
            for place, current, radius in wires
        )
        along = np.einsum(
            "eqad,eqd->eqa", batch.gradients, field / np.linalg.norm(field, axis=-1, keepdims=True)
        )
        parallel = 10 ** (4 + 2 * np.exp(-((where - wires[0][0]) ** 2).sum(axis=-1) / 0.4**2))
        mass = gram(batch.weights, np.broadcast_to(batch.values, along.shape))
        return (
            mass / time_step
            + diffusion(batch, np.ones(len(cells)))
            + gram(batch.weights * parallel, along)
        )

    filaments = distance_to(rng.uniform((0.7, 0.6), (0.9, 1.2), (5, 2)))(points[cells].mean(axis=1))
    heating = load(points, cells, np.exp(-((filaments / 0.03) ** 2)) / time_step)
    return restrict(
        System(assemble(points, cells, conduction), heating),
        (box % 1 > 0).all(axis=1),
        renumber=False,
    )


def icesheet(unknowns: int, rng: Generator) -> System:
    """Q1 diffusion on a terrain-following extruded mesh, 16 layers, elements 20 to 200 times wider
    than thick"""
    plan = grid_shape((1, 1), unknowns / 17)
    box, cells = box_grid((*plan, 17))

    def relief() -> Array:
        return random_field(plan, np.array(plan) / 10, rng, decay=3).repeat(17)

    thickness = 16 / plan[0] / 60 * 3 ** np.tanh(relief())
    points = np.column_stack([box[:, :2], 2 / plan[0] * relief() / 10 + thickness * box[:, 2]])
    softness = 10 ** (box[cells, 2].mean(axis=1) + 0.3 * relief()[cells[:, 0]])
    matrix = assemble(points, cells, partial(diffusion, conductivity=softness))
    frozen = (box[:, 2] == 0) & (relief() > 1)  # elsewhere the bed slides freely
    return restrict(
        System(matrix, load(points, cells, np.ones(len(cells)))),
        ~frozen & (box[:, 0] > 0),
        renumber=False,
    )


def stokes(unknowns: int, rng: Generator) -> System:
    """MAC-grid Stokes, 8 sinkers 1000 times more viscous, slip walls, open top; u, v, w, then
    pressures"""
    n = grid_shape((1, 1, 1), unknowns / 4)[0]
    distance = distance_to(rng.uniform(0.15, 0.85, (8, 3)))(
        grid_points([(np.arange(n) + 0.5) / n] * 3)
    )
    sinker = (1 - np.tanh((distance.ravel() - 0.1) * n)) / 2
    same, faces = sparse.identity(n, format="csr"), (
        n - 1,
        n - 1,
        n,
    )  # the free faces along each axis
    to_cells = [(sparse.eye(n, count) - sparse.eye(n, count, -1)).tocsr() for count in faces]
    to_edges = -to_cells[0].T

    def along(operators: dict[int, sparse.spmatrix]) -> sparse.csr_matrix:
        return reduce(
            lambda a, b: sparse.kron(a, b, "csr"), [operators.get(axis, same) for axis in range(3)]
        )

    stretch = [along({axis: to_cells[axis]}) for axis in range(3)]
    strains, viscosities = [[stretch[i] if i == j else None for j in range(3)] for i in range(3)], [
        2 * 1e3**sinker
    ] * 3
    for i, j in combinations(range(3), 2):
        shear = {
            a: along({a: sparse.eye(n - 1, faces[a]), b: to_edges}) for a, b in ((i, j), (j, i))
        }
        strains.append([shear.get(axis) for axis in range(3)])
        viscosities.append(1e3 ** (along({i: abs(to_edges), j: abs(to_edges)}) @ sinker / 4))
    strain, divergence = sparse.bmat(strains, "csr"), sparse.hstack(stretch)
    viscous = strain.T @ sparse.diags(np.concatenate(viscosities)) @ strain
    weight = -abs(stretch[2]).T @ sinker / 2
    rhs = np.concatenate([np.zeros(viscous.shape[0] - len(weight)), weight, np.zeros(n**3)])
    matrix = sparse.bmat([[(viscous + viscous.T) / 2, -divergence.T], [-divergence, None]], "csr")
    return System(matrix, rhs, definite=False, pressure_rows=n**3)


FAMILIES: dict[str, Callable[[int, Generator], System]] = {
    "tets": tets,
    "tets2": tets2,
    "elastic": elastic,
    "elastic2": elastic2,
    "rubber": rubber,
    "shell": shell,
    "channel": channel,
    "bubbles": bubbles,
    "reservoir": reservoir,
    "polyhedra": polyhedra,
    "ocean": ocean,
    "momentum": momentum,
    "plasma": plasma,
    "icesheet": icesheet,
    "stokes": stokes,
    "twophase": twophase,
}
