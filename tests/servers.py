"""A real PostgreSQL and a real S3 server, from the environment's programs, listening on loopback only."""

import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PASSWORD = "hush-7Hq2"
ACCESS_KEY = "weir-tests"


def program(name: str) -> Path:
    found = shutil.which(name)
    assert found, f"{name} is not on the PATH: use `make test`, whose environment has it"
    return Path(found).resolve()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(command: list[Any], log: Path, is_ready: Callable[[], bool], stop: int, **options: Any) -> Iterator[None]:
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out, cwd=log.parent, **options) as server:
        try:
            deadline = time.monotonic() + 60
            while not is_ready():
                assert server.poll() is None and time.monotonic() < deadline, f"no server:\n{log.read_text()}"
                time.sleep(0.05)
            yield
        finally:
            server.send_signal(stop)


@dataclass
class Postgres:
    port: int
    log: Path  # Holds every statement.

    def url(self, database: str = "postgres", password: str = PASSWORD) -> str:
        return f"postgresql://owner:{password}@127.0.0.1:{self.port}/{database}"

    def psql(self, database: str = "postgres") -> list[str]:
        return [str(program("psql")), "-XqAt", "-v", "ON_ERROR_STOP=1", self.url(database)]

    def run(self, script: str, database: str = "postgres") -> str:
        return subprocess.check_output(self.psql(database), input=script.encode()).decode().strip()


def copy_postgres(target: Path) -> Path:
    """Copies the server for another user, since the environment may lie in a home folder that only root can enter."""
    prefix = program("postgres").parent.parent
    files = [prefix / "bin/postgres", prefix / "bin/initdb"]
    needed = re.findall(r"=> (\S+)", subprocess.check_output(["ldd", *files], text=True))
    files += [prefix / "lib" / Path(path).name for path in needed if path.startswith(str(prefix))]
    patterns = ["lib/plpgsql.so", "lib/dict_snowball.so", "lib/utf8_and_*.so", "share/*.*", "share/extension/plpgsql*"]
    for pattern in [*patterns, "share/timezonesets/*", "share/tsearch_data/*", "share/zoneinfo/UTC"]:
        files += filter(Path.is_file, prefix.glob(pattern))
    for file in set(files):
        copy = target / file.relative_to(prefix)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    # The programs have their own folder compiled in. Spare slashes keep the new name as long as the old.
    assert len(bytes(target)) <= len(bytes(prefix))
    for copy in (target / "bin").iterdir():
        copy.write_bytes(copy.read_bytes().replace(bytes(prefix), bytes(target).rjust(len(bytes(prefix)), b"/")))
    return target


@contextmanager
def postgres_server() -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory(prefix="pg", dir="/tmp") as scratch:
        folder, prefix = Path(scratch), program("postgres").parent.parent
        (folder / "password").write_text(PASSWORD)
        account: dict[str, Any] = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            prefix = copy_postgres(folder)
            for path in [folder, *folder.rglob("*")]:
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        create = "-D data -U owner --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync".split()  # noqa: SIM905
        subprocess.run([prefix / "bin/initdb", *create], cwd=folder, stdout=subprocess.DEVNULL, check=True, **account)

        server = Postgres(free_port(), folder / "log")
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off", "log_statement=all"]
        command = [prefix / "bin/postgres", "-D", "data", "-p", str(server.port), *(f"-c{s}" for s in settings)]
        with serving(
            command, server.log, lambda: "ready to accept" in server.log.read_text(), signal.SIGQUIT, **account
        ):
            yield server


@contextmanager
def s3_server() -> Iterator[dict[str, str]]:
    """Gives the environment variables that lead a client to it, and nowhere else."""
    with tempfile.TemporaryDirectory(prefix="weir-s3-") as scratch:
        address, log = f"127.0.0.1:{free_port()}", Path(scratch) / "log"
        settings = {
            "HOME": scratch,
            "MINIO_ROOT_USER": ACCESS_KEY,
            "MINIO_ROOT_PASSWORD": PASSWORD,
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
            "MINIO_CALLHOME_ENABLE": "off",
        }
        command = [program("minio"), "server", "data", "--address", address]
        with serving(command, log, lambda: "API:" in log.read_text(), signal.SIGKILL, env=settings):
            yield {
                "AWS_EC2_METADATA_DISABLED": "true",
                "AWS_REGION": "us-east-1",
                "AWS_ACCESS_KEY_ID": ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY": PASSWORD,
                "AWS_ENDPOINT_URL": f"http://{address}",
                "AWS_ENDPOINT_URL_S3": f"http://{address}",
                "no_proxy": "127.0.0.1",
            }
