from ...workers.cluster.fixtures import *  # noqa: F403
