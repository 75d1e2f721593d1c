from pathlib import Path

import pytest

from csnb import CsnbError
from csnb.files import atomic_output, check_writable, check_writable_folder, open_output, sole_writer


def save(path, content=b"new"):
    with atomic_output(path) as scratch:
        scratch.write_bytes(content)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o666, 0o755])
def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path, mode):
    (tmp_path / "out").write_bytes(b"old")
    (tmp_path / "out").chmod(mode)
    (tmp_path / "link").symlink_to("out")
    save(tmp_path / "link")
    assert (tmp_path / "out").read_bytes() == b"new"
    assert (tmp_path / "out").stat().st_mode & 0o777 == mode
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "out"]


def test_a_read_only_file_stays(tmp_path):
    (tmp_path / "out").write_bytes(b"old")
    (tmp_path / "out").chmod(0o444)
    with pytest.raises(CsnbError, match="read-only"):
        save(tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == b"old"


@pytest.mark.parametrize("failing", [["replace"], ["replace", "rename"]])
def test_results_outlive_a_failed_rename(tmp_path, monkeypatch, failing):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    (tmp_path / "out.csv").write_bytes(b"old")
    for name in failing:
        monkeypatch.setattr(Path, name, refuse)
    with pytest.raises(CsnbError, match="open in another program") as raised:
        save(tmp_path / "out.csv")
    assert Path(str(raised.value).partition("kept in ")[2]).read_bytes() == b"new"
    assert (tmp_path / "out.csv").read_bytes() == b"old"


def test_an_open_file_is_added_to(tmp_path):
    (tmp_path / "log").write_bytes(b"old ")
    with (tmp_path / "log").open("ab") as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        save(tmp_path / "link")
        with open_output(f"/dev/fd/{log.fileno()}") as stream:
            stream.write(b" newer")
    assert (tmp_path / "log").read_bytes() == b"old new newer"


@pytest.mark.parametrize(
    ("check", "name", "message"),
    [
        (check_writable, "loop", "form a loop"),
        (check_writable, "loop/out", "form a loop"),
        (check_writable, "dangling", "does not exist"),
        (check_writable, "file/out", "cannot be written"),
        (check_writable, "x" * 300, "cannot be written"),
        (check_writable, ".", "is a folder"),
        (check_writable, "new/", "no file name"),
        (check_writable, "", "no file name"),
        (check_writable_folder, "loop", "form a loop"),
        (check_writable_folder, "file/out", "cannot be a folder"),
    ],
)
def test_what_cannot_be_written_is_named(tmp_path, monkeypatch, check, name, message):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    Path("loop").symlink_to("loop")
    Path("dangling").symlink_to("nowhere/out")
    with pytest.raises(CsnbError, match=message):
        check(name)


def test_a_second_writer_is_turned_away_until_the_first_has_finished(tmp_path):
    with (
        sole_writer(tmp_path, "out"),
        pytest.raises(CsnbError, match="Another csnb run is writing out"),
        sole_writer(tmp_path, "out"),
    ):
        pass
    with sole_writer(tmp_path, "out"):
        pass
