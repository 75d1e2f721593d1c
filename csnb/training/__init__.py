"""Fitting models: the paper's method, plus, and calibration."""
