"""Threads, other processes, Ctrl-C, and the examples."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tela

EXAMPLES = Path(__file__).parents[2] / "examples/python"


def drape(threads=2):
    return tela.load("sphere", {"cloths.0.grid.particles": 12}, threads=threads)


def finish(sim=None):
    sim = sim or drape()
    sim.advance(12)
    return sim.cloths[0].positions.tobytes()


def test_simulations_run_side_by_side_and_threads_may_share_one():
    shared = drape()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(finish, [None] * 4)) == {finish(drape(1))}
        list(pool.map(lambda _: (shared.advance(), shared.cloths[0].strain), range(12)))
    assert shared.cloths[0].positions.tobytes() == finish()


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_pool_makes_simulations_and_is_given_copies(method):
    running = drape()
    running.advance(2)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(finish, [None, running]) == [finish(), finish(running)]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no fork")
def test_one_that_is_inherited_by_a_fork_refuses():
    sim = drape()
    sim.advance()
    if os.fork() == 0:
        try:
            sim.advance()
        except tela.InvalidError:
            del sim
            os._exit(7)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.wait()[1]) == 7


def test_ctrl_c_stops_between_frames():
    sim = drape()
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        sim.advance(10**9)
    frame = sim.stats.frame
    sim.advance()
    assert sim.stats.frame == frame + 1


def test_another_thread_reads_and_closes_between_frames():
    sim = drape()
    with ThreadPoolExecutor(1) as pool:
        endless = pool.submit(sim.advance, 10**9)
        while sim.stats.frame < 2:
            continue
        sim.close()
        with pytest.raises(tela.InvalidError, match="closed"):
            endless.result()


def run_example(name, *arguments):
    command = [sys.executable, EXAMPLES / name, *arguments]
    return subprocess.check_output(command, text=True, env=os.environ | {"MPLBACKEND": "agg"})


def test_the_drape_is_plotted():
    run_example("drape.py", "drape.png")
    assert Path("drape.png").stat().st_size > 20000


def test_the_towel_is_folded():
    words = run_example("fold_towel.py", "out").split()
    assert float(words[0]) == pytest.approx(0.2, abs=0.04)
    assert 0.2 < float(words[-2]) / (9.81 * 0.15 * 0.16) < 1.5
    assert Path("out/frame_00080.obj").exists()


def test_the_batch_is_dressed():
    assert len(run_example("dress_batch.py", "out", "blouse", "slacks").splitlines()) == 2
    sim = tela.load("out/blouse/scene.yaml")
    sim.advance(3)
    assert sim.stats.open_stitches == 0
    assert sim.cloths[0].positions[:, 1].min() > 0.7
