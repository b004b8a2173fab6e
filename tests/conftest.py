import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of public suites and real documents, which belong to others and are not in the repository."""
    folder = Path(os.environ.get("LINKSIFT_REFERENCE", ROOT.parent / "shared"))
    if not (folder / "conformance").is_dir():
        pytest.skip("the reference data is not in ../shared or $LINKSIFT_REFERENCE")
    return folder
