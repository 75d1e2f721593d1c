import pytest


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """Write one file into a new folder."""

    def write_file(name, content, encoding="utf-8"):
        path = tmp_path_factory.mktemp("file") / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture
def rows():
    """(label, text)"""
    return [
        ("体育", "国足主场两球击败对手，提前一轮小组出线"),
        ("财经", "央行宣布下调存款准备金率，银行股全线上涨"),
        ("体育", "女排苦战五局逆转夺冠，主教练赛后落泪"),
        ("财经", "多家上市公司发布年报，净利润同比增长"),
    ]


@pytest.fixture
def expected(rows):
    """What `read_labelled` gives for `rows`."""
    return [text for _, text in rows], [label for label, _ in rows]
