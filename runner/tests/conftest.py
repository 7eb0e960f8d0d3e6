import os

import pytest
from hypothesis import settings

from kemproof.engine.cache import cache_folder
from specification_edits import EditedCheckout
from support import Project

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150
)
settings.load_profile("seeded")

LONGEST = ("test_tutorial.py", "test_proverif_edits.py", "test_coq_edits.py", "test_kemtls.py")


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no core is idle at the end."""
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """An empty cache for each test, which still has the provers that were downloaded."""
    downloaded = cache_folder() / "provers"
    cache = tmp_path_factory.mktemp("cache")
    if downloaded.is_dir():
        os.symlink(downloaded, cache / "provers")
    monkeypatch.setenv("KEMPROOF_CACHE", str(cache))
    return cache


@pytest.fixture
def project(tmp_path):
    """A user's own small Tamarin project, in which every claim holds."""
    return Project.copy_of("tamarin", tmp_path)


@pytest.fixture
def envelope(tmp_path):
    """A user's own small ProVerif project, in which every claim holds."""
    return Project.copy_of("proverif", tmp_path)


@pytest.fixture
def checkout(tmp_path):
    """A copy of our own claims and models."""
    return Project.copy_of_checkout(tmp_path)


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """One copy of the checkout for all edits, so that Rust builds the dependencies once."""
    return EditedCheckout.within(tmp_path_factory.mktemp("sources"))
