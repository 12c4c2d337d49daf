"""Yee's scheme in a conducting box and the leapfrog scheme on a string, as a textbook prints them."""

import numpy as np
from lattice import EPS0, MU0, is_staggered


def curl(fields, component, spacing):
    """The part of curl E that drives an H component, or of curl H that drives an E component."""
    kind = "H" if component[0] == "E" else "E"
    axis = "xyz".index(component[1])
    first, second = (axis + 1) % 3, (axis + 2) % 3
    total = 0
    for sign, along, of in ((1, first, second), (-1, second, first)):
        if along < len(spacing):
            ends = {"prepend": 0, "append": 0} if kind == "H" else {}
            total = total + sign * np.diff(fields[kind + "xyz"[of]], axis=along, **ends) / spacing[along]
    return total


def zero_on_walls(component, values):
    for axis in range(values.ndim):
        if not is_staggered(component, axis):
            np.moveaxis(values, axis, 0)[[0, -1]] = 0


def maxwell(initial, epsilon, mu, sigma, current, spacing, dt, steps):
    """Media are dicts of arrays by component, and current(component, t) is the density of J or M."""
    fields = {name: values.copy() for name, values in initial.items()}
    for name in epsilon:
        zero_on_walls(name, fields[name])
    for name in mu:
        fields[name] = dt / 2 * curl(fields, name, spacing) / (MU0 * mu[name])

    for step in range(steps):
        for name in mu:
            fields[name] -= dt / (MU0 * mu[name]) * (curl(fields, name, spacing) + current(name, step * dt))
        for name in epsilon:
            drive = curl(fields, name, spacing) - current(name, (step + 0.5) * dt)
            inertia, loss = EPS0 * epsilon[name] / dt, sigma[name] / 2
            fields[name] = ((inertia - loss) * fields[name] + drive) / (inertia + loss)
            zero_on_walls(name, fields[name])
    return fields


def string(initial, speed, force, spacing, dt, steps):
    """Between fixed ends. force(t) must be zero at t = 0."""

    def acceleration(u, t):
        return np.pad((speed**2 * np.diff(u, 2, prepend=0, append=0) / spacing**2 + force(t))[1:-1], 1)

    u = np.pad(initial[1:-1], 1)
    old = u + dt**2 / 2 * acceleration(u, 0)
    for step in range(steps):
        u, old = 2 * u - old + dt**2 * acceleration(u, step * dt), u
    return u
