import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from race_sim import RaceError, _native
from race_sim._manifest import Manifest, Unpacked, content_hash, read_files
from race_sim._options import Hosting


def packed(season_file):
    contents = {}

    def stow(content):
        contents[content_hash(content)] = content
        return content_hash(content)

    with pytest.warns(UserWarning, match="`broken` cannot race"):
        opened = _native.Season.open(season_file, Hosting())
    return Manifest.pack(opened, Hosting(), stow), contents


def test_a_packed_season_needs_none_of_its_files(season_file, command_line):
    season_file.write_text(season_file.read_text().replace("repeats = 24", "repeats = 2"))
    command_line("season", season_file, "-o", "expected")
    manifest, contents = packed(season_file)
    shutil.rmtree(season_file.parent)
    files = Unpacked(manifest, contents.__getitem__).run([0, 1, 3])
    assert sum(name.startswith("races/") for name in files) == 3
    assert files.items() <= read_files(Path("expected")).items()


def test_damaged_manifest_is_refused(season_file):
    manifest, contents = packed(season_file)
    with pytest.raises(RaceError, match="damaged"):
        Unpacked(manifest, lambda name: contents[name] + b" ")


def test_links_in_a_data_folder_do_not_travel(season_file):
    Path("private").write_text("not for the cluster")
    (season_file.parent / "courier.data/link").symlink_to(Path("private").absolute())
    assert b"not for the cluster" not in packed(season_file)[1].values()


def test_two_nodes_write_the_folder_of_race_season_though_one_is_lost(season_file, command_line):
    standings = command_line("season", season_file, "-o", "expected")
    namespace = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    script = Path(__file__).with_name("two_nodes.py")
    # Ray's sockets need a shorter path than pytest's folders have.
    with tempfile.TemporaryDirectory() as scratch:
        command = [*namespace, sys.executable, script, season_file, "spread", scratch]
        subprocess.run(command, check=True, timeout=400)
    assert json.loads(Path("returned.json").read_text()) == standings
    assert read_files(Path("spread")) == read_files(Path("expected"))
    assert not Path("marker").exists()
