"""Projects of a release that took a first person for the header, or a last one for a footer."""

from dataclasses import replace

import pytest

from veilmatch.app.link.models.roles import CustodianModel, HolderModel, reopen
from veilmatch.core.files import file_sha256
from veilmatch.core.tables import ReadOptions
from veilmatch.workers.linkage.linking import link
from veilmatch.workers.linkage.preparing import GuessRequest, guess_fields
from veilmatch.workers.linkage.projects import ProjectInput, save_project
from veilmatch.workers.linkage.reading import FileChoice, read_files

ROWS = "Wojciech,Kowalski,Lublin\nGrzegorz,Nowak,Radom\nJadwiga,Zielinska,Opole\n"


@pytest.fixture
def reopened(tmp_path, pool, monitor):
    """Works with the first row as the header and without `footer`, and saves as if both were guessed."""

    def reopened(model, text, footer=""):
        paths = [
            tmp_path / name for name in ("a.csv", "b.csv")[: 1 if isinstance(model, CustodianModel) else 2]
        ]
        for side, path in enumerate(paths):
            path.write_text(text)
            model.set_file(side, *read_files([FileChoice(path, ReadOptions(header=True))], pool, monitor))
            path.write_text(text + footer)
        model.set_mapping(guess_fields(GuessRequest(model.files), pool, monitor))
        if len(paths) == 2:
            model.set_inspected(model.encode(pool, monitor))
            model.set_linkage(link(model.link_request, pool, monitor))
        inputs = tuple(ProjectInput(FileChoice(path), file_sha256(path)) for path in paths)
        saved = save_project(
            replace(model.project(), inputs=inputs), tmp_path / "p.vmlink", [], pool, monitor
        )
        return reopen(saved, pool, monitor)

    return reopened


@pytest.mark.parametrize(
    ("header", "footer", "said"),
    [
        ("Bogumil,Przybylski,Sopot", "", "as column names"),
        ("first name,surname,town", "Sum,Li,", "without row 5"),
    ],
)
def test_links_reopen_on_the_rows_that_they_were_made_from(reopened, header, footer, said):
    model, notices = reopened(HolderModel(), f"{header}\n{ROWS}", footer)
    assert not notices and model.result.sizes == (3, 3)
    for file in model.files:
        assert file.table.columns[0].tolist() == ["Wojciech", "Grzegorz", "Jadwiga"]
        assert said in file.notes[-1]


def test_a_custodians_fields_that_were_named_after_a_person_are_left_out(reopened):
    model, notices = reopened(CustodianModel(), f"Bogumil,Przybylski,Sopot\n{ROWS}")
    assert model.mapping is None and len(model.files[0]) == 4
    assert "now reads as a record" in notices[0]
