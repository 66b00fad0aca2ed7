"""A simulated crowd around a rendered building, for the demo, the tests and the benchmarks."""

from selection.simulation.camera import render_view
from selection.simulation.crowd import Crowd, Flaw, Shot, simulate_crowd

__all__ = ["Crowd", "Flaw", "Shot", "render_view", "simulate_crowd"]
