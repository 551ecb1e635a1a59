"""Start Apache Livy over pyspark 3.5 on loopback, until Ctrl+C. Needs Java 17, Maven, and Linux or macOS.

The first run downloads about 450 MB into build/livy. Executors get numpy 1.x, no numba, and the
oldest Python from 3.8 to 3.12 that is installed.
"""

import argparse
import contextlib
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = HERE.parents[1] / "build" / "livy"
SPARK = HOME / "spark" / "pyspark"
EXECUTOR_PYTHON = HOME / "python" / "bin" / "python"
AGENT = HOME / "loopback.jar"
PYSPARK, NUMPY = "pyspark==3.5.10", "numpy<2"
COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:2.8:copy-dependencies"
OPENED = "lang lang.invoke io net nio util util.concurrent util.concurrent.atomic"
START_SECONDS = 180


def run(*command: object) -> None:
    if subprocess.call([str(part) for part in command], stdout=sys.stderr):
        raise SystemExit(f"{command[0]} failed: see above.")


def oldest_python() -> str:
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    for minor in range(8, 13):
        for python in [*versions.glob(f"3.{minor}.*/bin/python"), shutil.which(f"python3.{minor}")]:
            if (
                python
                and not subprocess.run([python, "-c", "import ensurepip"], capture_output=True).returncode
            ):
                return str(python)
    raise SystemExit(
        "Spark 3.5 and numpy 1.x need a Python from 3.8 to 3.12. Install one, with its venv module."
    )


def install_spark() -> None:
    run(oldest_python(), "-m", "venv", "--clear", EXECUTOR_PYTHON.parents[1])
    pip = EXECUTOR_PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"
    run(*pip, NUMPY, "wheel")
    shutil.rmtree(SPARK.parent, ignore_errors=True)
    run(*pip, "--no-compile", "--target", SPARK.parent, PYSPARK)


def install_livy() -> None:
    for folder in ("jars", "rsc-jars"):
        shutil.rmtree(HOME / folder, ignore_errors=True)
    run(
        "mvn",
        "--quiet",
        "--batch-mode",
        "-f",
        HERE / "pom.xml",
        COPY_JARS,
        f"-DoutputDirectory={HOME / 'jars'}",
    )
    (HOME / "RELEASE").touch()  # Without it, Livy looks for its jars as in a source tree.
    (HOME / "rsc-jars").mkdir()
    for jar in [*HOME.glob("jars/livy-api-*"), *HOME.glob("jars/livy-rsc-*")]:
        shutil.copy(jar, HOME / "rsc-jars")


def compile_java() -> None:
    class_path = f"{HOME}/rsc-jars/*{os.pathsep}{SPARK}/jars/*"
    for source, jar in (("LoopbackOnly", AGENT), ("ReplDriver", HOME / "repl_2.11-jars" / "repl.jar")):
        with tempfile.TemporaryDirectory() as folder:
            run("javac", "-proc:none", "-cp", class_path, "-d", f"{folder}/classes", HERE / f"{source}.java")
            Path(folder, "manifest").write_text("Premain-Class: LoopbackOnly\n")
            jar.parent.mkdir(exist_ok=True)
            run("jar", "cfm", jar, f"{folder}/manifest", "-C", f"{folder}/classes", ".")


def once(step, inputs: str) -> None:
    stamp = HOME / f"{step.__name__}.done"
    digest = hashlib.sha256(f"{HOME}{inputs}".encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Preparing {HOME}: {step.__name__.replace('_', ' ')}", file=sys.stderr, flush=True)
        step()
        stamp.write_text(digest)


def install() -> None:
    if not all(map(shutil.which, ("java", "javac", "jar", "mvn"))):
        raise SystemExit(
            "This needs a Java 17 JDK and Maven. On Debian: apt-get install openjdk-17-jdk-headless maven"
        )
    HOME.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as threads:
        list(
            threads.map(
                once, (install_spark, install_livy), (PYSPARK + NUMPY, (HERE / "pom.xml").read_text())
            )
        )
    once(compile_java, "".join(source.read_text() for source in sorted(HERE.glob("*.java"))))


def configure(work: Path, port: int, master: str) -> dict[str, str]:
    """Write Livy's and Spark's settings into `work`, and return the environment that finds them."""
    settings = {
        "livy.conf": {
            "livy.server.host": "127.0.0.1",
            "livy.server.port": port,
            "livy.server.csrf-protection.enabled": "true",
            "livy.spark.master": master,
            "livy.session.staging-dir": work / "staging",
            "livy.file.local-dir-whitelist": work / "staging",
            "livy.ui.enabled": "false",
        },
        "livy-client.conf": {
            "livy.rsc.rpc.server.address": "127.0.0.1",
            "livy.rsc.launcher.address": "127.0.0.1",
            "livy.rsc.server.connect.timeout": "300s",
            "livy.rsc.client.connect.timeout": "60s",
        },
        "spark-defaults.conf": {
            "spark.ui.enabled": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "2g",
            "spark.local.dir": work / "spark",
        },
        "log4j.properties": {
            "log4j.rootLogger": "INFO, file",
            "log4j.appender.file": "org.apache.log4j.RollingFileAppender",
            "log4j.appender.file.File": HOME / "livy.log",
            "log4j.appender.file.layout": "org.apache.log4j.SimpleLayout",
        },
    }
    for name, values in settings.items():
        (work / name).write_text("".join(f"{key} = {value}\n" for key, value in values.items()))
    (work / "staging").mkdir()
    opened = [f"java.{package}" for package in OPENED.split()] + ["sun.nio.ch"]
    java_options = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened]
    java_options += ["-Djava.net.preferIPv4Stack=true", f'-javaagent:"{AGENT}"', "-XX:TieredStopAtLevel=1"]
    return {
        **os.environ,
        "JAVA_TOOL_OPTIONS": " ".join(java_options),
        "LIVY_HOME": str(HOME),
        "LIVY_CONF_DIR": str(work),
        "LIVY_LOG_DIR": str(work),
        "LIVY_SHELL": str(HERE / "shell.py"),
        "PYSPARK_PYTHON": str(EXECUTOR_PYTHON),
        "PYTHONPATH": str(SPARK.parent),
        "SPARK_CONF_DIR": str(work),
        "SPARK_HOME": str(SPARK),
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.12",
    }


def wait_until_up(server: subprocess.Popen, url: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), direct.open(f"{url}/sessions", timeout=10):
            return
        time.sleep(0.2)
    raise SystemExit(f"Livy did not start. Its log is {HOME / 'livy.log'}.")


def serve(port: int, master: str) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not port:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="livy-") as work:
        command = ["java", "-cp", f"{HOME}/jars/*{os.pathsep}{work}", "org.apache.livy.server.LivyServer"]
        environment = configure(Path(work), port, master)
        server = subprocess.Popen(
            command, env=environment, cwd=work, stdout=sys.stderr, start_new_session=True
        )
        try:
            wait_until_up(server, f"http://127.0.0.1:{port}")
            print(f"http://127.0.0.1:{port}", flush=True)
            raise SystemExit(server.wait())
        except KeyboardInterrupt:
            pass
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)  # Livy, and any driver or executor it started.
            server.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8998, help="0 takes a free one")
    parser.add_argument(
        "--master", default="local[2]", help="local-cluster[2,1,1024] has two executor processes"
    )
    parser.add_argument("--install-only", action="store_true", help="download and compile, then stop")
    arguments = parser.parse_args()
    install()
    if not arguments.install_only:
        serve(arguments.port, arguments.master)


if __name__ == "__main__":
    main()
