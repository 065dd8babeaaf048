import os

from hypothesis import HealthCheck, settings

SEEDED = {"derandomize": True, "database": None, "deadline": None}
settings.register_profile(
    "quick", max_examples=15, suppress_health_check=list(HealthCheck), **SEEDED
)
# For each of 11 families, so 22,000 tables for each property.
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
