"""The Python half of ReplDriver.java: each line in is a statement in base64, each out its result."""

import base64
import contextlib
import io
import json
import os
import sys
import traceback


def connect():
    os.environ["PYSPARK_PIN_THREAD"] = "false"  # Livy's own shell uses a plain gateway too.
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway

    gateway = launch_gateway()
    context = gateway.entry_point.sc()
    settings = SparkConf(_jvm=gateway.jvm, _jconf=context.getConf())
    return SparkContext(jsc=context, gateway=gateway, conf=settings)


def execute(code, names):
    printed, warned = io.StringIO(), io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(warned):
            # Like Livy 0.7 on Python 3.8, this takes one Python statement at a time.
            exec(compile(code + "\n", "<stdin>", "single"), names)
    except Exception as error:
        lines = traceback.format_exception(*sys.exc_info())
        return {"status": "error", "ename": type(error).__name__, "evalue": str(error), "traceback": lines}
    return {"status": "ok", "data": {"text/plain": (printed.getvalue() + warned.getvalue()).rstrip()}}


def main():
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What a background thread prints belongs in the log, not among the answers.
    names = {"sc": connect()}
    for count, line in enumerate(sys.stdin):
        output = execute(base64.b64decode(line).decode(), names)
        print(json.dumps({**output, "execution_count": count}), file=answers, flush=True)


if __name__ == "__main__":
    main()
