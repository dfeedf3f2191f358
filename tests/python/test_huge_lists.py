"""Lists that stand for more than any machine holds. A walk through one would time out."""

import sys

import pytest

PRELUDE = """
import resource, tenon
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
def repeated(item, depth):
    return repeated([item] * 1000, depth - 1) if depth else item
itself, later = [], [1]
itself += [itself, itself]
later.append(later)
try:
    print({})
except Exception as error:
    print(repr(error))
"""


@pytest.mark.parametrize(
    ("call", "outcome"),
    [
        ("tenon.asarray(repeated(0.5, 5))", "lists of the shape (1000, 1000, 1000,"),
        ("tenon.asarray(repeated(True, 30), 'bool')", "more entries than this machine's memory"),
        ("tenon.take(b'a', repeated(0, 5))", "more entries than this machine's memory"),
        ("tenon.broadcast_to(1, [1000] * 5).tolist()", "more entries than this machine's memory"),
        ("tenon.empty([1000] * 5 + [0]).tolist()", "more entries than this machine's memory"),
        ("tenon.asarray(repeated([], 5)).shape", "(1000, 1000, 1000, 1000, 1000, 0)"),
        ("tenon.asarray([repeated([], 5), repeated([1], 5)])", "ragged: lengths 0 and 1"),
        ("tenon.asarray(repeated([], 30))", "overflows"),
        ("tenon.asarray(itself)", "nested more than"),
        ("tenon.asarray(later)", "ragged"),
    ],
)
def test_it_is_refused_or_done_at_once(run, call, outcome):
    assert outcome in run(sys.executable, "-c", PRELUDE.format(call), timeout=20).stdout
