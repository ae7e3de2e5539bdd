"""The page's interpreter is one more implementation, and `conform` judges it like any other."""

import json
import subprocess
from functools import cache
from pathlib import Path

import msgspec
import pytest
from support import require_tool
from worlds import FAMILIES

from lifereplay import kernels, replay
from lifereplay.kernels.portable.gates import stored_circuit
from lifereplay.render.page.bundle import bundle


@pytest.mark.parametrize("name", FAMILIES)
def test_it_conforms_under_node(name):
    family = kernels.FAMILIES[name]
    Path("port.cjs").write_text(bundle(Path(__file__).with_name("port.js"), {}), "utf-8")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}

    @cache
    def rule(values):
        circuit = stored_circuit(family, family.make_rules(json.loads(values)))
        return {"circuit": circuit, "arrays": list(family.arrays.items())}

    with subprocess.Popen([require_tool("node"), "port.cjs"], **pipes) as node:

        def program(request):
            node.stdin.write(msgspec.json.encode(request | rule(json.dumps(request["rules"]))))
            node.stdin.write(b"\n")
            node.stdin.flush()
            reply = json.loads(node.stdout.readline())
            assert reply["evidence"].keys() == family.evidence.keys()
            return reply

        replay.assert_conforms(name, program)
