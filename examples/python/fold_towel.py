"""fold_towel.py FOLDER: two grippers fold a towel in half, and feel its weight."""

import sys

import numpy as np

import tela

SIDE, POINTS, FRAMES = 0.4, 17, 60

sim = tela.Simulation(output={"loads": True})
sim.add_collider(plane={}, friction=0.8)
towel = sim.add_cloth(grid={"size": SIDE, "particles": POINTS}, translate=[0, 0.001, 0])
grippers = [towel.add_pin([corner]) for corner in (0, POINTS * (POINTS - 1))]

heaviest = 0.0
with sim.record(sys.argv[1]):
    for angle in np.linspace(0, 0.97 * np.pi, FRAMES):
        for gripper in grippers:
            gripper.move([SIDE / 2 * (1 - np.cos(angle)), 0.4 * SIDE * np.sin(angle), 0])
        sim.advance()
        heaviest = max(heaviest, -sum(gripper.load.force[1] for gripper in grippers))
    for gripper in grippers:
        gripper.release()
    sim.advance(20)

print(f"{np.ptp(towel.positions[:, 0]):.3f} m long; the grippers bore up to {heaviest:.3f} N")
