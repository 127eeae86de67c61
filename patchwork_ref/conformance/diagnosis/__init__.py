"""Explains wrong replies: it searches for hypotheses, tries to refute them, and finds a short game for each failure.

None of it is trusted. A poor diagnosis gives a poor report, and never a wrong verdict. Start at `learner.py`.
"""
