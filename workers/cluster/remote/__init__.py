"""The code that runs on the cluster. It keeps to Python 3.8 and numpy 1.x, and imports nothing of
Veilmatch but `core.linkage.search`, which is shipped with it.
"""
