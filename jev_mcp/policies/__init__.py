"""Policies: questions with cuts. The gate, the output check, evaluation and calibration all run on them."""
