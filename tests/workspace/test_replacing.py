import os

from datanexus.workspace.replacing import write_file


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "out.yaml")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, b"text")
        assert (reader.read(), pipe.is_fifo()) == (b"text", True)
