"""One release tarball, built and installed once, serves every consumer."""
import os
import shutil
import tarfile
from types import SimpleNamespace

import pytest
from building import run
from harness import SOURCE


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the source as it stands, committed or not."""
    path = tmp_path_factory.mktemp("repository") / "msgcon"

    def unwanted(folder, names):
        private = (".git", ".cache", ".pytest_cache", "__pycache__")
        at_top = folder == str(SOURCE)
        return [name for name in names if name in private or at_top and name.startswith("build")]

    shutil.copytree(SOURCE, path, ignore=unwanted)
    run("git", "init", "-q", "-b", "main", cwd=path)
    run("git", "add", "-A", cwd=path)
    identity = ("-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    run("git", *identity, "commit", "-qm", "Snapshot", cwd=path)
    return path


@pytest.fixture(scope="session")
def install(repository, tmp_path_factory):
    """What `meson dist` gives: unpacked, built, installed, and then moved elsewhere."""
    work = tmp_path_factory.mktemp("release")
    run("meson", "setup", "-Dprograms=disabled", work / "dist", repository)
    run("meson", "dist", "-C", work / "dist", "--no-tests", "--formats", "gztar")
    (tarball,) = work.glob("dist/meson-dist/msgcon-*.tar.gz")
    with tarfile.open(tarball) as archive:
        archive.extractall(work)
    (source,) = work.glob("msgcon-*")
    options = ("--buildtype=plain", f"--prefix={work}/first", "-Dpkgconfig.relocatable=true")
    run("meson", "setup", *options, work / "build", source)
    run("meson", "install", "-C", work / "build")
    shutil.rmtree(work / "build")
    shutil.rmtree(source)

    prefix = (work / "first").rename(work / "prefix")
    (library,) = prefix.rglob("libmsg.a")
    env = {"PKG_CONFIG_PATH": str(library.parent / "pkgconfig")}
    return SimpleNamespace(prefix=prefix, libraries=library.parent, env=env)


@pytest.fixture(scope="session")
def bare(tmp_path_factory):
    """An environment in which pkg-config knows libuv and cJSON, and nothing else."""
    folder = tmp_path_factory.mktemp("pkgconfig")
    for name in ("libuv", "libcjson"):
        known = run("pkg-config", "--variable=pcfiledir", name).strip()
        os.symlink(f"{known}/{name}.pc", folder / f"{name}.pc")
    return {"PKG_CONFIG_LIBDIR": str(folder), "PKG_CONFIG_PATH": ""}
