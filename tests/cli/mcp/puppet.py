"""A server that does what each message's "puppet" member says, so that tests choose its bytes."""

import json
import os
import signal
import sys


def say(text):
    sys.stdout.buffer.write(text.encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()


def tell(**params):
    say(json.dumps({"jsonrpc": "2.0", "method": "told", "params": params}) + "\n")


names = {"os": os, "signal": signal, "sys": sys, "say": say, "tell": tell}
for line in sys.stdin.buffer:
    try:
        code = json.loads(line)["puppet"]
    except (ValueError, LookupError, TypeError, RecursionError):
        tell(line=line.decode("latin-1"))
    else:
        exec(code, names)
