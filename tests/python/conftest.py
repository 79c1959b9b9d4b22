"""These tests run on the installed package, through tools/check-python."""

from comparing import FULL
from hypothesis import HealthCheck, settings

# A first call compiles, so no deadline can hold.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
    max_examples=2000 if FULL else 150,
)
settings.load_profile("seeded")
