"""The implementations that `refca check` knows by name. An adapter never repairs a result."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from refca.errors import InputError


@dataclass(frozen=True)
class Peer:
    """A package that has an adapter: the name to import, and the name to install."""

    language: str
    module: str
    package: str


PEERS = {
    "refca": Peer("Python", "refca", "refca"),
    "prince": Peer("Python", "prince", "prince"),
    "prince-scipy": Peer("Python", "prince", "prince"),
    "scikit-bio": Peer("Python", "skbio", "scikit-bio"),
    "mca": Peer("Python", "mca", "mca"),
    "fanalysis": Peer("Python", "fanalysis", "fanalysis"),
    "FactoMineR": Peer("R", "FactoMineR", "FactoMineR"),
    "ca": Peer("R", "ca", "ca"),
    "ade4": Peer("R", "ade4", "ade4"),
    "vegan": Peer("R", "vegan", "vegan"),
    "MASS": Peer("R", "MASS", "MASS"),
}


def proper_name(name: str) -> str:
    """A peer's name as `PEERS` spells it, from the name in any case."""
    for known in PEERS:
        if known.lower() == name.lower():
            return known
    raise InputError(f"no adapter is named {name!r}: use --command, or one of {', '.join(PEERS)}")


def command(name: str) -> list[str]:
    """The command that starts a peer's adapter."""
    if PEERS[name].language == "R":
        return [
            "Rscript",
            str(Path(__file__).with_name("peers.R")),
            name,
            str(Path(__file__).parent),
        ]
    # -P keeps a file such as prince.py in the user's folder from standing in for the package.
    return [sys.executable, "-P", "-m", f"{__name__}.peers", name]


def missing(name: str) -> str | None:
    """How to install a peer, or None if it is there."""
    peer = PEERS[name]
    if peer.language == "Python":
        is_there = find_spec(peer.module) is not None
        return None if is_there else f"{name} is not installed: pip install {peer.package}"
    wanted = f'c("{peer.package}", "jsonlite")'
    probe = ["Rscript", "--default-packages=base", "-e", f"find.package({wanted})[[2]]"]
    if shutil.which("Rscript") and not subprocess.run(probe, capture_output=True).returncode:
        return None
    return (
        f"{name} is not installed: apt-get install r-cran-{peer.package.lower()} r-cran-jsonlite, "
        f"or in R, install.packages({wanted})"
    )
