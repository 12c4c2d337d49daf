"""The pictures of `fdtd plot`. Each function writes its files and returns their paths."""

from fdtd.plot.pictures import plot_config, plot_run, plot_study, plot_sweep

__all__ = ["plot_config", "plot_run", "plot_study", "plot_sweep"]
