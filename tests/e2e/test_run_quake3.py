"""`msgcon run` on the real ioquake3 dedicated server, with its networking off."""
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BUILD, parse_records

PACKAGES = ["ioquake3-server", "openarena-server", "openarena-085-data"]


@pytest.fixture(scope="module")
def root():
    """Debian's packages, unpacked into the build folder so that no service is installed."""
    unpacked = BUILD / "ioquake3"
    if not unpacked.exists():
        if not shutil.which("apt-get"):
            pytest.skip("the server comes from Debian's packages")
        with tempfile.TemporaryDirectory(dir=BUILD) as folder:
            subprocess.run(["apt-get", "download", *PACKAGES], cwd=folder, check=True)
            for package in Path(folder).glob("*.deb"):
                subprocess.run(["dpkg-deb", "-x", package, "root"], cwd=folder, check=True)
            (Path(folder) / "root").rename(unpacked)
    return unpacked


@pytest.fixture
def server(world, root):
    home = world.path / "home"
    (home / "baseoa").mkdir(parents=True)
    (home / "baseoa" / "default.cfg").write_text("// The server needs this file.\n")
    settings = {
        "com_basegame": "baseoa", "fs_basepath": root / "usr/lib/openarena-server",
        "fs_homepath": home, "dedicated": 1, "net_ip": "127.0.0.1", "net_enabled": 0, "vm_game": 0,
        "sv_pure": 0, "bot_enable": 0,
    }
    words = [word for name, value in settings.items() for word in ("+set", name, value)]
    return world.game("msgcon", "run", "--profile", "quake3", "--", root / "usr/lib/ioquake3/ioq3ded",
                      *words, stdout=subprocess.DEVNULL)


def test_a_script_loads_a_map_reads_its_name_and_quits(world, server):
    script = 'map oa_minia\nexpect "Server: oa_minia"\nmapname\nquit\n'
    result = world.msgcon("script", "-g", "ioq3ded", "--timeout", "60", "-", input=script)
    assert result.returncode == 0, result.stderr
    assert '\n"mapname" is:"oa_minia"\n' in result.stdout and "Server Shutdown" in result.stdout
    assert server.wait() == 0


def test_a_failure_is_told_from_the_start_up_text(world, server):
    assert world.msgcon("exec", "echo", "hi").stdout == "hi\n"
    result = world.msgcon("exec", "map", "nowhere")
    assert result.returncode == 1 and "Can't find map" in result.stderr


def test_a_hundred_commands_back_to_back_all_arrive_whole(world, server):
    texts = [f"n{n}-" + "x" * (n * 2) for n in range(99)] + ["y" * 249]
    client = world.connect(server)
    for number, text in enumerate(texts):
        client.request("exec", id=number, line=f"echo {text}")
    assert [client.reply()["result"]["output"] for _ in texts] == [f"{text}\n" for text in texts]
    logged = parse_records(world.msgcon("dump", "--raw", "type:Log").stdout)
    assert [record.body for record in logged[-100:]] == texts
