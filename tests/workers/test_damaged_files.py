import io
import os
import random
import zipfile
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.linkage.exchange.source import Source
from veilmatch.core.tables import load_table
from veilmatch.workers.itemsets.baskets import inspect_file, load_sensitive
from veilmatch.workers.linkage.exporting import load_truth
from veilmatch.workers.linkage.reading import FileChoice, read_files

from ..table_files import SAVERS, save_as

PEOPLE = {"ID": [f"P{n}" for n in range(40)], "BORN": [date(1950 + n, 1, 31) for n in range(40)]}
ENDINGS = sorted(SAVERS.keys() - {".txt"})


def spoilt(content, draw):
    if content.startswith(b"PK"):  # Inside, or the archive's checksums would catch it all.
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(packed, "w") as copy:
            chosen = draw.choice(source.namelist())
            for name in source.namelist():
                copy.writestr(name, spoilt(source.read(name), draw) if name == chosen else source.read(name))
        return packed.getvalue()
    changed = bytearray(content)
    for place in draw.sample(range(len(content)), 4):
        changed[place] = draw.choice([0, 127, 255, draw.randrange(256)])
    return bytes(changed)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("share", [0.5, 0.93])
def test_a_file_that_is_cut_short_gives_only_a_message(tmp_path, capfd, ending, share):
    path = save_as(tmp_path / f"a{ending}", PEOPLE)
    content = path.read_bytes().rstrip(b"\0")
    path.write_bytes(content[: int(len(content) * share)])
    [problem] = load_table(path).problems
    assert problem.startswith(f"{path.name} could not be opened as") and "damaged" in problem
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("ending", ENDINGS)
def test_spoilt_bytes_give_a_table_or_a_message_that_names_the_file(tmp_path, pool, monitor, ending):
    path, draw = save_as(tmp_path / f"a{ending}", PEOPLE), random.Random(1)
    content, messages = path.read_bytes(), []
    for _ in range(40):
        path.write_bytes(spoilt(content, draw))
        try:
            messages += read_files([FileChoice(path)], pool, monitor)[0].problems
        except VeilmatchError as error:
            messages.append(str(error))
    assert messages and all(path.name in message for message in messages)


def test_a_variable_that_lost_its_name(tmp_path):
    path = save_as(tmp_path / "a.xpt", PEOPLE)
    path.write_bytes(path.read_bytes().replace(b"BORN", bytes(4)))
    assert "damaged" in load_table(path).problems[0]


class Fatal:
    """Ends the worker that receives it, as a library may."""

    def __reduce__(self):
        return os._exit, (1,)


def test_a_reader_that_ends_its_process_names_the_file(pool, monitor):
    path = Path("b.sav")
    for job in (
        lambda: read_files([FileChoice(Path("a.csv")), FileChoice(path, Fatal())], pool, monitor),
        lambda: load_truth(path, [Source(path, "", Fatal())], pool, monitor),
        lambda: inspect_file(path, Fatal(), pool, monitor),
        lambda: load_sensitive(path, SimpleNamespace(names=Fatal(), aliases={}), pool, monitor),
    ):
        with pytest.raises(VeilmatchError, match=r"^b\.sav could not be read: it is damaged"):
            job()
