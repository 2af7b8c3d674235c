"""Measures provers and classifiers, and compares them on the same rows."""
