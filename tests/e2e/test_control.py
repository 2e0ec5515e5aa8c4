"""Types, variables and commands of a real game, over its socket."""
import subprocess

import pytest
from harness import SOURCE, parse_records, wait_for

GAME = "controlled_posix"


def result(client, line=None, **params):
    reply = client.call("exec", **({"line": line} if line else {}), **params)
    assert "result" in reply, reply
    return reply["result"]


def attach(world, game):
    client = world.connect(game)
    client.call("subscribe")
    return client


def read_until(client, condition):
    while not (client.records and condition(client.records)):
        line = client.line()
        assert line, "the game hung up"
        client.records += parse_records(line)
    return client.records


def records_of(client, reply):
    """The records from a command's own up to its end."""
    read_until(client, lambda records: records[-1].seq >= reply["end_seq"])
    return [record for record in client.records if reply["seq"] <= record.seq <= reply["end_seq"]]


def live(client, method, **params):
    """On a loaded machine the game may miss the time that a query gives it."""
    return wait_for(lambda: (found := client.call(method, **params)["result"])["live"] and found)


def texts(completion):
    return [candidate["text"] for candidate in completion["candidates"]]


def comma_locale(world):
    subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", str(world.path / "comma")], check=True
    )
    return {"LOCPATH": str(world.path), "LC_ALL": "comma"}


@pytest.mark.parametrize("point", [".", ","])
def test_what_can_be_read_can_be_sent_back_bit_for_bit(world, point):
    env = comma_locale(world) if point == "," else {"LC_ALL": "C"}
    client = attach(world, world.game(GAME, env=env))
    reply = result(client, "locale 2.5")
    assert (reply["output"], reply["value"]) == (f"{point} 2.50\n", {"value": 2.5})

    for seed in range(150):
        reply = result(client, f"random {seed}; bits; vars --changed; reset speed; reset title; wait")
        _, published, bits = records_of(client, reply)
        _, sent, bits_again = records_of(client, result(client, f"send Everything {published.body}"))
        assert (sent.body, bits_again.body) == (published.body, bits.body)

        variable_bits, *script = reply["output"].split("\n")
        assert result(client, ";".join([*script, "bits"]))["output"] == variable_bits + "\n"


def test_records_carry_their_columns(world):
    client = attach(world, world.game(GAME))
    reply = result(client, argv=["locale", "value=3"])
    command, plot = records_of(client, reply)
    assert (command.type, command.level, command.channel) == ("Command", 2, "command")
    assert command.body.startswith('line="locale value=3" client=')
    assert command.frame == reply["frame"]
    assert (plot.type, plot.level, plot.channel) == ("Plot", 0, "plot")
    assert plot.body == 'name="half" value=1.5'

    published = records_of(client, result(client, "random 1"))[1]
    file, line = published.source.split(":")
    source = (SOURCE / "tests/support/games" / file).read_text().split("\n")
    assert "LMSG_PUBLISH(Everything" in source[int(line) - 1]
    assert (published.level, published.channel) == (1, "test")

    hidden = records_of(client, result(client, "level input warn; send Key 5"))
    assert [(record.channel, record.body) for record in hidden[1:]] == [("heard", "5")]


def test_an_argument_stays_data(world):
    client = world.connect(world.game(GAME))
    text = 'a; do exit\n"b" \\n # value=c'
    assert result(client, argv=["echo", text])["output"] == text + "\n"
    result(client, argv=["set", "title", text])
    assert result(client, "get title")["value"] == text
    large = "x" * 6_000_000
    assert result(client, argv=["echo", large])["output"] == large + "\n"


def test_get_gives_a_json_value(world):
    client = world.connect(world.game(GAME, "define v float[2] 1,inf", "define e a|b b"))
    values = [result(client, f"get {name}")["value"] for name in ("speed", "paused", "v", "e")]
    assert values == [1.5, False, [1, "inf"], "b"]


def test_a_late_reply_reaches_the_client_that_asked(world):
    game = world.game(GAME)
    asker, other = attach(world, game), world.connect(game)
    asker.request("exec", id="slow", line="do load; echo then")
    asker.request("exec", id="next", line="echo next")
    assert result(other, "echo other")["output"] == "other\n"
    slow, following = asker.reply(), asker.reply()
    assert (slow["id"], slow["result"]["output"]) == ("slow", "loaded\nthen\n")
    assert following["id"] == "next"
    assert slow["result"]["frame"] == records_of(asker, slow["result"])[0].frame + 30
    progress = [note["params"] for note in asker.notifications if note["method"] == "output"]
    assert "".join(note["text"] for note in progress) == "20 to go\n10 to go\n0 to go\n"
    assert other.notifications == []

    reply = result(asker, "do work")
    assert reply["output"] == "from a worker\n"
    assert records_of(asker, reply)[1].body == "working"


def test_listings_work_and_deadlines_hold_while_the_game_hangs(world):
    game = world.game(GAME, stdin=subprocess.PIPE)
    hanger, client = attach(world, game), world.connect(game)
    result(hanger, "set speed 4")
    hanger.request("exec", line="do hang")
    read_until(hanger, lambda records: records[-1].body == "hanging")

    reply = result(client, "help; types; channels; help speed")
    assert all(word in reply["output"] for word in ("Hand over", "One of each", "how fast"))
    assert records_of(hanger, reply)[0].body.startswith('line="help; types')
    described = client.call("describe", names=["speed"])["result"]
    assert (described["live"], described["variables"][0]["value"]) == (False, "4")
    assert texts(hanger.call("complete", line="set sp")["result"]) == ["speed"]
    assert not client.call("complete", line="give me ")["result"]["live"]

    deadline = client.call("hello")["result"]["clock"] + 20
    assert client.call("exec", line="set speed 9", deadline=deadline)["error"]["code"] == 3
    game.stdin.close()
    assert result(client, "get speed")["value"] == 4


def test_describe(world):
    client = world.connect(world.game(GAME, "alias fast set speed 9", "fast"))
    described = live(client, "describe")
    named = {
        key: {item["name"]: item for item in items}
        for key, items in described.items()
        if isinstance(items, list)
    }
    built_in = "help echo get set reset toggle define vars send types level channels wait alias"
    assert set(built_in.split()) < set(named["commands"])
    assert list(named["commands"]) == sorted(named["commands"])
    assert named["commands"]["give"]["usage"] == "give WHO ITEM [COUNT]"
    assert named["commands"]["give"]["arguments"][2] == {
        "name": "count", "help": "", "kind": "int32", "min": "1", "max": "9",
        "summary": "int32 1..9", "optional": True, "rest": False, "default": "1",
    }
    assert named["aliases"] == {"fast": {"name": "fast", "line": "set speed 9"}}
    assert named["variables"]["speed"] == {
        "name": "speed", "help": "how fast", "kind": "double", "summary": "double",
        "value": "9", "default": "1.5", "changed": True, "read_only": False,
    }
    assert [(name, type["input"]) for name, type in named["types"].items()] == [
        ("Everything", False), ("Key", True), ("Plot", False),
    ]
    fields = {field["name"]: field for field in named["types"]["Everything"]["fields"]}
    assert fields["side"]["names"] == ["north", "east", "south"]
    assert (fields["at"]["kind"], fields["at"]["count"], fields["name"]["capacity"]) == ("float", 3, 24)
    assert named["channels"]["input"]["level"] == 0

    before = int(result(client, "wait 2; get frames")["output"])
    result(client, "wait 2")
    (frames,) = live(client, "describe", names=["nope", "FRAMES"])["variables"]
    assert int(frames["value"]) > before


def test_complete(world):
    client = world.connect(world.game(GAME))
    for line, start, expected in [
        ("g", 0, ["get", "give"]),
        ("echo a; TY", 8, ["types"]),
        ("echo a;to", 7, ["toggle"]),
        ("echo # g", 8, []),
        ("nope ", 5, []),
        ("toggle ", 7, ["paused"]),
        ("set paused ", 11, ["false", "true"]),
        ("help k", 5, ["Key"]),
        ("level in", 6, ["info", "input"]),
        ("level input w", 12, ["warn"]),
        ("vars --", 5, ["--changed"]),
        ("send e", 5, ["Everything"]),
        ("send Everything i8=1 i", 21, ["i16=", "i32=", "i64="]),
        ("send Everything side=", 21, ["east", "north", "south"]),
        ("do w", 3, ["work"]),
        ("give me l", 8, ["lamp", '"long sword"']),
        ('give item="long s', 10, ['"long sword"']),
        ("give me lamp c", 13, ["count="]),
    ]:
        found = live(client, "complete", line=line)
        assert (found["start"], found["end"], texts(found)) == (start, len(line), expected), line

    found = live(client, "complete", line="give me l")
    assert (found["common"], found["usage"]) == ("l", "give WHO ITEM [COUNT]")
    assert found["candidates"][1]["help"] == "me"
    assert live(client, "complete", line="give me lamp ")["hint"] == "count: int32 1..9, default 1"
    assert live(client, "complete", line="set speed ")["hint"] == "double, now 1.5: how fast"

    result(client, ";".join(f"define many.{i:04} {i}" for i in range(1000)))
    found = live(client, "complete", line="get m")
    assert (found["total"], found["common"]) == (1000, "many.0")
    assert texts(found) == [f"many.{i:04}" for i in range(200)]


def test_a_replay_is_heard_on_the_original_frames(world):
    def heard(client, count):
        records = read_until(client, lambda all: sum(r.channel == "heard" for r in all) == count)
        return [(record.frame, record.body) for record in records if record.channel == "heard"]

    original = attach(world, world.game(GAME, "ticking"))
    result(original, "do type; wait 4; send Key 1; send Key 2; wait 1; send Key 3")
    expected = heard(original, 503)
    keys = [record for record in original.records if record.type == "Key"]
    assert sorted((key.frame, key.body) for key in keys) == sorted(
        (frame, f"code={code}") for frame, code in expected
    )

    game = world.game(GAME, "ticking", "set paused on")
    sender, watcher = world.connect(game), attach(world, game)
    for key in sorted(keys, key=lambda key: key.frame):
        sender.request("exec", line=f"send Key {key.body}", at_frame=key.frame)
    sender.request("complete", id="queued", line="")
    while sender.reply()["id"] != "queued":
        pass
    result(watcher, "set paused off")
    assert sorted(heard(watcher, 503)) == sorted(expected)
    assert watcher.call("exec", line="send Key 9", at_frame=0)["error"]["code"] == 3


@pytest.mark.parametrize(
    "how, output, status", [("exit", "leaving\n", 7), ("stop", "stopping\n", 0), ("quit", "", 0)]
)
def test_the_reply_to_a_command_that_ends_the_game_goes_out(world, how, output, status):
    game = world.game(GAME)
    client, waiter = attach(world, game), world.connect(game)
    waiter.request("exec", line="wait 1000000")
    read_until(client, lambda records: "wait 1000000" in records[-1].body)
    reply = result(client, f"do {how}")
    assert reply["output"] == output
    assert [record.body for record in records_of(client, reply)[1:]] == ["last words"] * (status == 7)
    assert "stopped before the command finished" in waiter.reply()["error"]["message"]
    assert game.wait() == status


def test_a_handler_may_fork(world):
    client = world.connect(world.game(GAME))
    assert result(client, "do fork; define once 1; echo on")["output"] == "child 42\non\n"


MODULE = """
#include <lmsg.h>
typedef struct Ping { int number; const char *note; } Ping;
LMSG_TYPE(Ping, LMSG_LEVEL_INFO, "module", "A ping", LMSG_FIELD(number, "which"), LMSG_FIELD(note, ""));
static int pings;
static void count(const Ping *ping, void *user) { *(int *)user += ping->number; }
static void ping(lmsg_call *call, void *user) { LMSG_PUBLISH(Ping, (Ping){2, "constant"}); }
void enter(void) {
    LMSG_LISTEN(Ping, count, &pings);
    LMSG_BIND("pings", pings, "", "how many");
    lmsg_add_command("ping", "", "Send a ping", ping, 0, 0);
}
void leave(void) {
    LMSG_PUBLISH(Ping, (Ping){1, "still queued"});
    LMSG_UNLISTEN(Ping, count, &pings);
    lmsg_unbind("pings");
    lmsg_remove_command("ping");
}
"""


def test_a_module_may_be_unloaded_and_loaded_again(world):
    module = world.path / "module.so"
    compiler = ["cc", "-shared", "-fPIC", f"-I{SOURCE}/libmsg/include", "-xc", "-", "-o", module]
    subprocess.run(compiler, input=MODULE, text=True, check=True)
    client = attach(world, world.game(GAME))
    for _ in range(2):
        reply = result(client, f"module {module}; ping; send Ping 3; get pings; module; wait")
        assert reply["value"] == 5
        assert records_of(client, reply)[-1].body == 'number=1 note="still queued"'
        assert "which" in result(client, "send Ping 1; vars; help; help Ping")["output"]
        assert "pings" not in str(live(client, "describe"))
        assert client.call("exec", line="ping")["error"]["code"] == 2


def test_a_games_own_lines_and_mistakes_are_logged(world):
    client = attach(world, world.game(GAME, "echo early; get nope"))
    records = read_until(client, lambda records: len(records) >= 3)
    assert records[0].body == 'line="echo early; get nope" client=0'
    assert [(record.level, record.body[:11]) for record in records[1:3]] == [
        (2, "early"), (4, "no variable"),
    ]


def test_a_cpp_game(world):
    game = world.game("controlled_cpp")
    client = attach(world, game)
    reply = result(client, "burn; send Damage 1 10 ice; get health; set name Ada")
    assert reply["value"] == 75
    assert [record.body for record in records_of(client, reply)[1:]] == [
        'target=1 amount=5 element=fire at=1,2 cause="a burn"',
        'target=1 amount=10 element=ice at=0,0 cause=""',
        'name="health" value=95',
        'name="health" value=75',
        "now Ada",
    ]
    result(client, "toggle running")
    assert game.wait() == 0
