"""Runs a season on a cluster of two nodes, and kills one while it has work.

Usage, in a new network namespace: two_nodes.py SEASON OUTPUT SCRATCH
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

assert [name for _, name in socket.if_nameindex()] == ["lo"], "needs a namespace with only loopback"
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
# Despite its name, this keeps Ray from looking for an address other than loopback on any system.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

import ray  # noqa: E402
from ray.cluster_utils import Cluster  # noqa: E402

from race_sim.ray import season  # noqa: E402

season_file, output, scratch = map(Path, sys.argv[1:])
# Without a cluster file in its home, Ray asks the clouds' metadata services where it is running.
os.environ["HOME"] = os.environ["RAY_TMPDIR"] = str(scratch)
(scratch / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
cluster, nodes = Cluster(), {}


def add_node(name):
    """Each node has its own temporary folder, which shows whether it has unpacked the season."""
    (scratch / name).mkdir()
    os.environ["TMPDIR"] = str(scratch / name)
    nodes[name] = cluster.add_node(
        num_cpus=1,
        resources={name: 1},
        node_ip_address="127.0.0.1",
        include_dashboard=False,
        object_store_memory=100 << 20,
    )


@ray.remote
def warm_up():
    import race_sim.ray  # noqa: F401


def kill_midway(done, total):
    both_work = all(any((scratch / name).glob("race-season-*")) for name in ("head", "second"))
    if "second" in nodes and both_work and total / 4 <= done <= 3 * total / 4:
        cluster.remove_node(nodes.pop("second"), allow_graceful=False)
        print(f"Killed the second node after {done} of {total} races.")


try:
    add_node("head")
    add_node("second")
    ray.init(cluster.address, _node_ip_address="127.0.0.1")
    ray.get([warm_up.options(resources={name: 1}).remote() for name in nodes])
    standings = season(season_file, output, batch=2, progress=kill_midway)
    assert "second" not in nodes, "the second node never had work to lose"
    assert (
        season(season_file, output, progress=lambda *_: sys.exit("a race ran twice")) == standings
    )
    Path("returned.json").write_text(json.dumps(standings))
finally:
    ray.shutdown()
    cluster.shutdown()
