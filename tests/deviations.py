"""Each known deviation from a public suite is a named test that must fail, and says why."""

import pytest


def deviations(reasons):
    """Return parameters from a dict of reasons, whose keys are the cases: one value, or a tuple of them."""
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else [case]),
            marks=pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True),
        )
        for case, reason in reasons.items()
    ]
