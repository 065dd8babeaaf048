"""How long the exact back-end will take, told before it starts."""

from refca.partition import Partition

MAX_SECONDS = 60


def takes_under(seconds: float, parts: Partition, digits: int) -> bool:
    n, p = parts.active.shape
    return n * p * min(n, p) < seconds * 1e6
