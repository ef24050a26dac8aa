import csv
import html
import logging
import math
from pathlib import Path

import numpy as np
import pytest

from race_sim import Budgets, Controls, RaceError, Replay, Track, race


class Snail:
    def drive(self, now):
        return Controls(alpha=-0.02 * now.offset - now.lateral_speed / now.speed, vc=12)


def without_times(result):
    return {**result, "cars": [{**car, "cpu_s": 0} for car in result["cars"]]}


@pytest.mark.parametrize(
    ("words", "arguments", "options"),
    [
        ("track.trk 9 2", ("track.trk", 9, 2), {}),
        (
            "hills 3 1 --car gt -d rookie:cornering=0.6,sharpy --seed 7",
            ("hills", 3, 1),
            {"car": "gt", "drivers": ["rookie:cornering=0.6", "sharpy"], "seed": 7},
        ),
        (
            "random 2 1 -d rookie --seed 3 --surface 2 --no-noise --fuel 9 --boost --rubber-band"
            " --visibility 80",
            ("random", 2, 1),
            {"drivers": "rookie", "seed": 3, "surface": 2, "noise": False, "fuel": 9}
            | {"boost": True, "rubber_band": True, "visibility": 80},
        ),
    ],
)
def test_the_result_is_the_command_lines(command_line, words, arguments, options):
    expected = command_line(*words.split(), "fast")
    assert without_times(race(*arguments, **options)) == without_times(expected)


def test_telemetry_has_the_columns_and_values_of_the_csv(command_line):
    for car in ({}, {"car": "hatch"}, {"car": "gt", "model": "four-wheel"}):
        words = [f"--{option}={value}" for option, value in car.items()]
        command_line("oval", "2", "1", "fast", "-d", "rookie", *words, "--telemetry", "t.csv")
        rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
        telemetry = race("oval", 2, 1, drivers="rookie", telemetry=True, **car)["telemetry"]
        assert list(telemetry) == [key for key in rows[0] if rows[0][key] and key != "driver"]
        for key, column in telemetry.items():
            expected = np.array([float(row[key]) for row in rows]).astype(column.dtype)
            np.testing.assert_array_equal(column, expected, key)


def test_an_object_races_beside_native_drivers_and_its_replay_needs_no_python(command_line, pacer):
    drivers = [f"{pacer}:speed=13:lane=6", Snail()]
    result = race("oval", 4, 2, drivers=drivers, replay="snail.race", telemetry=True)
    [snail] = [car for car in result["cars"] if car["driver"] == "Snail"]
    assert (snail["grid"], snail["status"]) == (2, "finished")
    assert snail["best_lap_s"] == pytest.approx(Track.load("oval").length / 12, rel=0.02)
    assert command_line("replay", "snail.race")["hash"] == result["hash"]
    assert Replay("snail.race").result()["hash"] == result["hash"]
    np.testing.assert_equal(Replay("snail.race").telemetry(), result["telemetry"])


def test_an_object_is_briefed_and_sees_what_it_asks_for():
    class Curious:
        name = "curious"

        def start(self, setup):
            self.setup, self.seen = setup, []

        def drive(self, now):
            self.seen.append((now, self.setup.rivals()))
            return Controls(throttle=0.3 if now.tick < 50 else math.nan, range_finders=True)

    race("oval", laps=1, car="gt", drivers=["rookie"] * 4 + [driver := Curious()], visibility=50)
    setup, (now, rivals) = driver.setup, driver.seen[50]
    assert (setup.track, setup.car.has_engine, setup.car_index) == (None, True, 4)
    assert (now.tick, len(now.ranges), now.road[-1].ahead) == (50, 19, pytest.approx(50))
    assert now.speed > 0
    assert rivals[4].x == now.x
    assert rivals[now.nearby[0].car].distance == now.nearby[0].distance


def test_an_object_feels_each_of_four_wheels():
    class Turning:
        def start(self, setup):
            self.car = setup.car

        def drive(self, now):
            self.now = now
            return Controls(
                throttle=0.4 if now.tick < 150 else math.nan, steer=0.1 * (now.tick > 120)
            )

    race("oval", laps=1, car="gt", model="four-wheel", drivers=(driver := Turning()))
    (front_right, front_left, *_), car = driver.now.wheel_loads, driver.car
    assert car.has_four_wheels
    assert front_right > front_left
    assert sum(driver.now.wheel_loads) == pytest.approx((car.mass + driver.now.fuel) * 9.8, rel=0.1)


def test_telemetry_has_all_that_repeats_a_race():
    raced = race("track", 1, 2, drivers="ace", telemetry=True)
    log = raced["telemetry"]

    class Again:
        def drive(self, now):
            keys = {"alpha": "alpha_rad", "vc": "vc_mps", "fuel": "fuel_asked_kg"}
            return Controls(**{name: log[key][now.tick] for name, key in keys.items()})

    assert race("track", laps=2, drivers=Again())["hash"] == raced["hash"]


def test_an_exception_in_a_driver_comes_back_as_itself():
    puncture = LookupError("puncture")

    class Unlucky(Snail):
        def drive(self, now):
            if now.tick == 30:
                raise puncture
            return super().drive(now)

    with pytest.raises(LookupError) as caught:
        race("oval", drivers=[Unlucky(), "rookie"], replay="short.race")
    assert caught.value is puncture
    assert caught.traceback[-1].name == "drive"
    assert Path("short.race").exists()


def test_nan_retires_an_object_as_it_does_any_driver():
    class Lost:
        def drive(self, _):
            return Controls(vc=math.nan)

    (car,) = race("oval", drivers=Lost())["cars"]
    assert (car["reason"], car["detail"]) == ("bad_output", "in tick 0: `vc` is NaN")


def test_a_library_is_confined_unless_it_is_trusted(courier, command_line, caplog):
    caplog.set_level(logging.INFO)
    confined = race("oval", laps=1, drivers=courier)
    assert confined["cars"][0]["status"] == "finished"
    assert confined["hash"] == command_line("oval", "1", "1", "fast", "-d", courier)["hash"]
    assert caplog.messages == ["[car 1, tick 0] ready"]
    assert not Path("marker").exists()
    assert race("oval", laps=1, drivers=courier, trust=True)["hash"] == confined["hash"]
    assert Path("marker").exists()


def test_the_environment_can_give_trust(courier, monkeypatch):
    monkeypatch.setenv("RACE_TRUST", "1")
    race("oval", laps=1, drivers=courier)
    assert Path("marker").exists()


def test_a_replay_shows_as_its_page_in_a_frame_with_names_kept_as_text():
    driver = Snail()
    driver.name = '"><script>alert(1)</script>'
    replay = race("oval", laps=1, drivers=driver, replay=True)["replay"]
    replay.write_page("page.html")
    source = replay._repr_html_().split('srcdoc="')[1].split('"')[0]
    assert html.unescape(source) == Path("page.html").read_text()
    assert "alert(1)" not in source
    path = replay.path
    del replay
    assert not path.exists()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: race("ovl"), RaceError, "oval"),
        (lambda: race(drivers="rokie"), RaceError, "rookie"),
        (lambda: race(cars=-1), RaceError, "from 1 to 256 cars"),
        (lambda: race(cars=1, drivers=[Snail(), Snail()]), RaceError, "2 drivers need 2 cars"),
        (lambda: race(seed=-1), RaceError, "a seed must be"),
        (lambda: race(surface=3), RaceError, "`surface` must be"),
        (lambda: race(drivers="rookie", setups={"ace": "x"}), RaceError, "not in the race"),
        (lambda: race(drivers=Snail), TypeError, r"write Snail\(\)"),
        (lambda: race(drivers=[3]), TypeError, "`drive` method"),
        (lambda: Budgets(tick=math.nan), RaceError, "`tick`"),
        (lambda: Track.load("road:1-3"), RaceError, "is 3 tracks"),
        (lambda: Replay("none.race").result(), RaceError, "none.race"),
    ],
)
def test_a_mistake_is_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_driver_without_a_car_is_left_out_with_a_warning_as_on_the_command_line():
    with pytest.warns(UserWarning, match="there is no car for `rookie`"):
        result = race("oval", 1, 1, drivers=["rookie", Snail()])
    assert [car["driver"] for car in result["cars"]] == ["Snail"]


def test_an_output_spares_inputs_and_files_of_another_kind():
    Path("notes.txt").write_text("mine")
    options = {"drivers": "follower", "laps": 1}
    with pytest.raises(RaceError, match=r"is not a replay.*force=True"):
        race("oval", replay="notes.txt", **options)
    assert Path("notes.txt").read_text() == "mine"
    replay = race("oval", replay="notes.txt", force=True, **options)["replay"]
    with pytest.raises(RaceError, match="is an input"):
        replay.write_page("notes.txt", force=True)
    Path("setup.toml").write_text("format = 1")
    with pytest.raises(RaceError, match="is an input"):
        race("oval", setups={"follower": "setup.toml"}, replay="setup.toml", force=True, **options)
    with pytest.raises(RaceError, match="is not a replay's page"):
        replay.write_page("setup.toml")
    replay.write_page("setup.toml", force=True)


def test_the_options_of_a_centre_line_are_arguments(tmp_path):
    angles = np.linspace(0, math.tau, 100, endpoint=False)
    path = tmp_path / "ring.csv"
    np.savetxt(path, np.c_[angles, 100 * np.cos(angles), 100 * np.sin(angles)], delimiter=",")
    track = Track.load(path, columns="skip,x,y", width=9)
    assert track.length == pytest.approx(100 * math.tau, rel=0.002)
    direct = race(path, 1, 1, columns="skip,x,y", width=9)
    assert direct["hash"] == race(track, 1, 1)["hash"]
    assert direct["hash"] != race(path, 1, 1, columns="skip,x,y", width=15)["hash"]
    with pytest.raises(RaceError, match="names no single line"):
        Track.load(Path(__file__).parents[2] / "tests/frozen/v2/map.geojson", part=3)
