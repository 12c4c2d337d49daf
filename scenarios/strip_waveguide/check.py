import numpy as np
from harness import Array, Comparison, Run, strongest_modes
from scipy import sparse
from scipy.constants import c
from scipy.sparse.linalg import eigs

KNOWN_ANSWER = "vector mode solver on a graded mesh"
PICTURED = ("Ey", 2, np.s_[:, :, 8])
CORE, CLADDING, HALF_WIDTH, HALF_HEIGHT, LENGTH = 3.476, 1.444, 0.25, 0.11, 0.65  # lengths in µm


def graded_axis(face: float, cells: int) -> tuple[Array, Array, sparse.spmatrix, sparse.spmatrix]:
    """An axis from the mirror plane outward, finest at the strip's face. The outermost node is left out.

    Returns the core's share of each cell and of each node's cell, and the derivatives to cells and to nodes.
    """
    s = np.linspace(0, 1, cells + 1)
    width = np.diff(np.concatenate([face * (1 - s[::-1] ** 2), face + 1.5 * s[1:] ** 3]))
    in_core = 1.0 * (np.arange(2 * cells) < cells)
    around_node = (sparse.eye(2 * cells) + sparse.eye(2 * cells, k=-1)) / 2
    difference = sparse.eye(2 * cells, k=1) - sparse.eye(2 * cells)
    to_cells, to_nodes = sparse.diags(1 / width) @ difference, -sparse.diags(1 / (around_node @ width)) @ difference.T
    return in_core, around_node @ (in_core * width) / (around_node @ width), to_cells.tocsr(), to_nodes.tocsr()


def effective_index(f: float, cells: int) -> float:
    """beta^2 E = k^2 eps E + grad(div(eps E) / eps) - curl curl E for (Ey, Ez), in a quarter of the cross-section."""
    cell_y, node_y, up_y, down_y = graded_axis(HALF_WIDTH, cells)
    cell_z, node_z, up_z, down_z = graded_axis(HALF_HEIGHT, cells)
    node_y, up_y, down_y = node_y[1:], up_y[:, 1:], down_y[1:]  # Ex and Ez vanish on the plane y = 0
    eps_x, eps_y, eps_z = (
        CLADDING**2 + (CORE**2 - CLADDING**2) * np.kron(y, z)
        for y, z in ((node_y, node_z), (cell_y, node_z), (node_y, cell_z))
    )
    all_y, inner_y, all_z = sparse.eye(len(cell_y)), sparse.eye(len(node_y)), sparse.eye(len(cell_z))
    gradient = sparse.vstack([sparse.kron(up_y, all_z), sparse.kron(inner_y, up_z)])
    divergence = sparse.hstack([sparse.kron(down_y, all_z), sparse.kron(inner_y, down_z)])
    curl = sparse.hstack([-sparse.kron(all_y, up_z), sparse.kron(up_y, all_z)])
    curl_back = sparse.vstack([sparse.kron(all_y, down_z), -sparse.kron(down_y, all_z)])

    k, eps = 2e-6 * np.pi * f / c, sparse.diags(np.concatenate([eps_y, eps_z]))
    operator = k**2 * eps + gradient @ sparse.diags(1 / eps_x) @ divergence @ eps - curl_back @ curl
    return float(np.sqrt(eigs(operator.tocsc(), 1, sigma=(CORE * k) ** 2)[0][0].real) / k)


def compare(run: Run) -> list[Comparison]:
    results = run("config.yaml")
    f = results["monitors/modes/frequency"][strongest_modes(results, "modes", np.array([190e12]))]
    computed = c / (f * LENGTH * 1e-6)
    known = np.array([4 * effective_index(f[0], 24) - effective_index(f[0], 12)]) / 3  # extrapolated to no spacing
    return [Comparison("effective index", "wavelength (µm)", c / f * 1e6, computed, known, 0.007)]
