import json
import shutil
import subprocess

from tests.helpers import need


def run_node(script, **given):
    """The value of a JavaScript expression. Each of `given` is the source of a constant that it may use."""
    need(shutil.which("node"), "Node is not installed")
    constants = "".join(f"const {name} = {value};\n" for name, value in given.items())
    program = f"{constants}console.log(JSON.stringify({script}));"
    done = subprocess.run(["node"], input=program, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)
