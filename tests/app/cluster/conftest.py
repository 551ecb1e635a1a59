from ...workers.cluster.fixtures import *  # noqa: F403
from ..cli.conftest import people, veilmatch  # noqa: F401
