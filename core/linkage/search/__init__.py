"""Finding the pairs of filters within ϑ by MinHash blocking.

This folder also runs on Spark executors, so it imports nothing from the rest of Veilmatch and
keeps to Python 3.8 and numpy 1.x. `plain` and `fast` offer the same functions with the same answers.
"""
