import json
import shutil
import subprocess

import pytest

from tests.support import ROOT, require


@pytest.fixture(scope="session")
def reference():
    """Call the official encoder or decoder, in one Node process for all tests."""
    has_it = shutil.which("node") and (ROOT / "node_modules/@toon-format/toon").exists()
    require(has_it, "needs Node and the reference implementation: run npm install")
    command = ["node", str(ROOT / "tests/reference.mjs")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:

        def call(name, input, delimiter=None, indent=2):
            options = {"indentSize": indent, "delimiter": delimiter or ","}
            request = json.dumps({"call": name, "input": input, "options": options})
            node.stdin.write(request.encode() + b"\n")
            node.stdin.flush()
            answer = json.loads(node.stdout.readline(), parse_int=float)
            assert "error" not in answer, (answer, input)
            return answer["result"]

        yield call
