"""Requests and replies: JSON-RPC 2.0, plain commands, and their limits."""
import json
import signal
import socket
import subprocess

import pytest
from harness import PATIENCE, freeze, thaw, wait_for
from served import MIB, ask, counted, hang, request, run, serve, subscribed


@pytest.fixture
def game(world):
    return serve(world)


@pytest.fixture
def client(world, game):
    return world.connect(game)


def notification(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


def finish(client, data):
    """Sends the last bytes, and returns all that comes back."""
    client.send(data)
    client.socket.shutdown(socket.SHUT_WR)
    return client.input.read().decode()


def test_hello_says_who_the_game_is(game, client):
    hello = client.call("hello")["result"]
    assert (hello["protocol"], hello["name"], hello["pid"]) == (1, "served", game.pid)
    assert hello["address"] == f"unix:{game.socket}" and hello["listen"] == [hello["address"]]
    assert hello["recorder"] == str(game.recorder) and hello["run"]
    wait_for(lambda: client.call("hello")["result"]["clock"] > hello["clock"])


def test_a_reply_has_its_place_in_the_stream_and_follows_its_records(world, game):
    client = subscribed(world, game)
    for _ in range(20):
        result = run(client, "levels")
        own = client.records[result["seq"] - 1 : result["end_seq"]]
        assert [record.type for record in own] == ["Command"] + ["Log"] * 6
        assert own[0].frame == result["frame"]


def test_an_argument_stays_data(client):
    word = 'a;count\n"b" \\ # é'
    assert client.call("exec", argv=["echo", word])["result"]["output"] == word + "\n"
    assert counted(client) == 0


@pytest.mark.parametrize("id", ["18446744073709551617", "-1.50e+3", '"é\\u0041\\n"', "null", '""'])
def test_an_id_is_echoed_unchanged(client, id):
    for method in ("hello", "exec", "nonsense"):
        client.send(f'{{"id": {id} ,"jsonrpc":"2.0","method":"{method}","params":["echo"]}}')
        assert client.line().startswith(f'{{"jsonrpc":"2.0","id":{id},')


COUNT = b'{"jsonrpc":"2.0","id":7,"method":"exec","params":%s}'
MALFORMED = [
    (b'{"jsonrpc":"2.0","method":"exec","params":{"line":"count"', -32700, None),
    (COUNT % b'{"line":"count"}' + b" x", -32700, None),
    (COUNT % b'{"line":"count\\u0000 5"}', -32700, None),
    (COUNT % b'{"line":"count \xff"}', -32700, None),
    (COUNT % b'{"line":"count\0"}', -32700, None),
    (COUNT % (b'{"line":"count","x":' + b"[" * 63 + b"]" * 63 + b"}"), -32700, None),
    (b"[" * MIB, -32700, None),
    (b"[]", -32600, None),
    (b"{}", -32600, None),
    (b'{"jsonrpc":"2.0","method":1,"params":"bar"}', -32600, None),
    (b'{"jsonrpc":"1.0","id":7,"method":"exec","params":["count"]}', -32600, 7),
    (b'{"jsonrpc":"2.0","id":[7],"method":"exec","params":["count"]}', -32600, None),
    (b'{"jsonrpc":"2.0","id":7,"result":1}', -32600, 7),
    (COUNT % b'"count"', -32600, 7),
    (b'{"jsonrpc":"2.0","id":7,"method":"EXEC","params":["count"]}', -32601, 7),
    (COUNT % b"{}", -32602, 7),
    (COUNT % b'{"LINE":"count"}', -32602, 7),
    (COUNT % b'{"line":5}', -32602, 7),
    (COUNT % b'{"argv":[]}', -32602, 7),
    (COUNT % b'{"argv":["count",1]}', -32602, 7),
    (COUNT % b'{"line":"count","argv":["count"]}', -32602, 7),
    (COUNT % b'{"line":"count","deadline":"soon"}', -32602, 7),
    (COUNT % b'{"line":"count","at_frame":-1}', -32602, 7),
    (b'{"jsonrpc":"2.0","id":7,"method":"subscribe","params":{"level":6}}', -32602, 7),
    (b'{"jsonrpc":"2.0","id":7,"method":"subscribe","params":{"from":1.5}}', -32602, 7),
    (b'{"jsonrpc":"2.0","id":7,"method":"subscribe","params":{"lossless":1}}', -32602, 7),
    (b'{"jsonrpc":"2.0","id":7,"method":"complete"}', -32602, 7),
    (COUNT % b'{"line":"cuont"}', 2, 7),
    (COUNT % b'{"line":"count many"}', 1, 7),
    (COUNT % b'{"line":"count","deadline":-5}', 3, 7),
]


def test_a_malformed_request_gets_a_clear_error_and_runs_nothing(world, game, client):
    other = world.connect(game)
    for line, code, id in MALFORMED:
        reply = ask(client, line + b"\n")
        assert (reply["jsonrpc"], reply["error"]["code"], reply["id"]) == ("2.0", code, id), line
        assert len(reply["error"]["message"]) > 10 and "result" not in reply
        assert counted(other) == 0
    deepest = COUNT % (b'{"line":"count","x":' + b"[" * 62 + b"]" * 62 + b"}")
    assert "result" in ask(client, deepest + b"\n")


def test_notifications_run_and_get_no_reply(client):
    for method, line in [("exec", "count"), ("exec", "nonsense"), ("exec", 5), ("nonsense", "")]:
        client.send(json.dumps(notification(method, line=line)))
    client.send(json.dumps([notification("exec", line="count"), notification("hello")]))
    reply = ask(client, request("exec", 9, line="count"))
    assert (reply["id"], reply["result"]["value"]) == (9, 3)


def test_a_batch_gets_one_array_with_a_reply_for_each_request(client):
    batch = [
        request("exec", "a", line="wait 3; count"),
        notification("exec", line="count"),
        request("hello", "b"),
        {"foo": "boo"},
        request("nonsense", "c"),
        request("describe", "d"),
        request("exec", "e", line="count"),
    ]
    replies = {reply["id"]: reply for reply in ask(client, batch)}
    assert set(replies) == {"a", "b", "c", "d", "e", None}
    assert [replies[id]["result"]["value"] for id in "ae"] == [1, 3]
    assert [replies[id]["error"]["code"] for id in (None, "c")] == [-32600, -32601]
    assert "count" in [command["name"] for command in replies["d"]["result"]["commands"]]
    assert [reply["error"]["code"] for reply in ask(client, "[1,[],3]")] == [-32600] * 3


def test_a_long_batch_runs_whole_and_in_order(client):
    replies = ask(client, [request("exec", i, line="count") for i in range(1, 20_001)])
    assert [(r["id"], r["result"]["value"]) for r in replies] == [(i, i) for i in range(1, 20_001)]


def test_a_batch_whose_reply_is_past_the_limit_gets_one_error(client):
    assert "64 MiB" in ask(client, "[" + "1," * 800_000 + "1]")["error"]["message"]
    assert counted(client) == 0


def test_a_late_reply_and_its_progress_reach_the_client_that_asked(world, game, client):
    other = subscribed(world, game)
    start = run(client, "echo")["frame"]
    client.request("exec", id="slow", line="later 30")
    assert run(other, "echo meanwhile")["output"] == "meanwhile\n"
    reply = client.reply()
    assert (reply["id"], reply["result"]["output"]) == ("slow", "done\n")
    assert reply["result"]["frame"] >= start + 29
    assert {(n["method"], n["params"]["id"]) for n in client.notifications} == {("output", "slow")}
    assert "".join(n["params"]["text"] for n in client.notifications) == "20 left\n10 left\n"
    assert run(other, "echo") and not other.notifications


def test_a_hung_game_answers_what_it_can_and_never_runs_an_overdue_command(world, game, client):
    hang(world, game)
    clock = client.call("hello")["result"]["clock"]
    assert client.call("exec", line="count", deadline=clock + 50)["error"]["code"] == 3
    assert "hang" in run(client, "help")["output"]
    assert client.call("complete", line="cou")["result"]["candidates"][0]["text"] == "count"
    assert "commands" in client.call("describe")["result"]
    subscribed(world, game)
    game.send_signal(signal.SIGUSR1)
    assert counted(client) == 0


def test_a_command_runs_on_its_frame_or_not_at_all(world, game, client):
    hang(world, game)
    frame = client.call("hello")["result"]["frame"] + 20
    client.request("exec", line="count", at_frame=frame)
    assert client.call("hello", id=2)["id"] == 2
    game.send_signal(signal.SIGUSR1)
    assert client.reply()["result"]["frame"] == frame
    assert client.call("exec", line="count", at_frame=1)["error"]["code"] == 3
    assert counted(client) == 1


def test_an_oversized_request_is_refused_before_it_ends_and_none_of_it_runs(world, game, client):
    client.send(b'{"jsonrpc":"2.0","id":1,"method":"exec","params":["' + b"x" * 8 * MIB)
    reply = client.reply()
    assert reply["error"]["code"] == -32600 and "8 MiB" in reply["error"]["message"]
    assert counted(world.connect(game)) == 0
    client.send(b"x" * MIB + b";count\n" + b"count;" * (3 * MIB // 2) + b"count\necho next\n")
    assert "8 MiB" in client.line()
    assert [client.line(), client.line()] == ["> next\n", "ok\n"]
    assert counted(client) == 0


def test_a_request_at_the_limit_and_its_reply_arrive_whole(client):
    empty = json.dumps(request("exec", argv=["echo", ""]))
    word = "w" * (8 * MIB - len(empty))
    line = json.dumps(request("exec", argv=["echo", word]))
    assert ask(client, line + "\r")["result"]["output"] == word + "\n"
    assert ask(client, line + " ")["error"]["code"] == -32600


def test_a_reply_past_the_limit_is_an_error(client):
    assert len(run(client, f"big {20 * MIB}")["output"]) == 20 * MIB + 1
    for line in (f"big {65 * MIB}", f"big {11 * MIB} 1"):
        error = client.call("exec", line=line)["error"]
        assert error["code"] == 1 and "64 MiB" in error["message"] and error["data"]["seq"] > 0


def test_socat_gets_help(game):
    done = subprocess.run(
        ["socat", f"-t{PATIENCE}", "-", f"UNIX:{game.socket}"],
        input="help\n", text=True, capture_output=True, timeout=PATIENCE / 2,
    )
    *output, status = done.stdout.splitlines()
    assert status == "ok" and all(line.startswith("> ") for line in output)
    assert any("Adds to a counter" in line for line in output)


def test_plain_replies_keep_their_order_and_outlast_a_half_close(client):
    lines = finish(client, b"later 15\nsubscribe loud\necho a; nonsense\nhelp count\n").splitlines()
    assert lines[:3] == ["> 10 left", "> done", "ok"]
    assert lines[3].startswith("error: usage: subscribe [LEVEL]")
    assert lines[4] == "> a" and lines[5].startswith("error: ") and "nonsense" in lines[5]
    assert lines[-1] == "ok"


def test_plain_lines_as_editors_save_them_run_like_clean_ones(client):
    sent = b"\xef\xbb\xbfcount\r\n\r\n  count\r\ncount"
    assert finish(client, sent) == "> 1\nok\n> 2\nok\n> 3\nok\n"


def test_plain_output_cannot_act_on_a_terminal_or_pass_for_a_status(client):
    sent = b'echo "\\x1b[2J\\r\\xff\\nok" a\\b\n'
    assert finish(client, sent) == "> \\x1b[2J\\r\\xff\n> ok a\\b\nok\n"


def test_a_vanished_clients_whole_requests_run_and_its_stump_does_not(world, game, client):
    freeze(game)
    gone = world.connect(game)
    gone.send(b"count\n" * 5000 + b"wait 2; count\ncount 100")
    gone.close()
    thaw(game)
    wait_for(lambda: counted(client) >= 5001)
    assert run(client, "wait 10; count 0")["value"] == 5001


@pytest.mark.parametrize("line", ["quit", "quit true"])
def test_the_command_that_ends_the_game_gets_its_reply_and_then_bye(world, game, client, line):
    silent = world.connect(game)
    silent.send("# a comment")
    assert silent.line() == "ok\n"
    result = run(client, line)
    assert result["output"] == "leaving\n"
    bye = json.loads(client.line())
    assert bye["method"] == "bye" and bye["params"]["end_seq"] >= result["end_seq"]
    assert (client.line(), game.wait(PATIENCE)) == ("", 0)
    assert silent.line() == "" and not game.socket.exists()


def test_requests_that_are_waiting_when_the_game_ends_get_an_error(world, game, client):
    client.request("exec", line="wait 1000000")
    assert client.call("hello", id=2)["id"] == 2
    run(world.connect(game), "quit")
    assert client.reply()["error"]["code"] == 1
