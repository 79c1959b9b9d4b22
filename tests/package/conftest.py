"""An installation outside the checkout, and a directory of each test's own."""

import os
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NDCL_BUILD", SOURCE / "build")).resolve()


def run(*command, **variables):
    """The standard output of a command that succeeds."""
    done = subprocess.run(
        list(map(str, command)),
        env=os.environ | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """It has been moved since it was installed."""
    first = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", first)
    return first.rename(first.with_name("moved"))


def library_directory(prefix):
    return next(prefix.rglob("libndcl.a")).parent


def library_path(prefix):
    """For LD_LIBRARY_PATH, on which ndcl's own dependencies may be already."""
    directories = [str(library_directory(prefix)), os.environ.get("LD_LIBRARY_PATH")]
    return os.pathsep.join(filter(None, directories))


def pkg_config(prefix, *options):
    path = library_directory(prefix) / "pkgconfig"
    return run("pkg-config", *options, "ndcl", PKG_CONFIG_PATH=path).split()
