"""drape.py PICTURE: drops silk on a ball, and plots it, coloured by strain."""

import sys
from typing import Any

import matplotlib.pyplot as plt

import tela

sim = tela.Simulation()
sheet = sim.add_cloth(grid={"size": 1, "particles": 32}, translate=[0, 0.3, 0], material="silk")
sim.add_collider(sphere={"radius": 0.25})
sim.advance(45)

x, y, z = sheet.positions.T
axes: Any = plt.figure().add_subplot(projection="3d")
surface = axes.plot_trisurf(x, z, y, triangles=sheet.faces, cmap="viridis")
surface.set_array(100 * sheet.strain[sheet.faces].mean(axis=1))
surface.autoscale()
axes.set_aspect("equal")
plt.colorbar(surface, label="strain, %")
plt.savefig(sys.argv[1])
