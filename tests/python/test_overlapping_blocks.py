"""Blocks of tenon.use that do not nest, as those of asyncio tasks and generators."""

import asyncio
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
import tenon

EMPTY = (None, None, 0)


@pytest.fixture
def slots(probe):
    """Gives this thread's own slots, and keeps a failure from reaching other tests."""
    with tenon.use():
        yield probe.own_slots


def opened(settings):
    def generate():
        with settings:
            yield

    generator = generate()
    next(generator)
    return generator


def test_overlapping_tasks_restore_the_slots_once_both_have_left(slots):
    seen = []

    async def task(turns, **settings):
        with tenon.use(**settings):
            for _ in range(turns):
                await asyncio.sleep(0)
            seen.append(slots())

    async def both():
        await asyncio.gather(task(1, allocator="system", threads=2), task(3, threads=3))

    asyncio.run(both())
    assert [*seen[1:], slots()] == [(None, None, 3), EMPTY]


def test_in_any_order_of_leaving_the_open_blocks_decide(slots):
    shared = {"threads": 2, "allocator": "system"}
    values = [shared, {"threads": 3}, shared, {"allocator": "guard", "backend": "cpu"}, {}]
    objects = {id(value): tenon.use(**value) for value in values}
    for order in itertools.permutations(range(len(values))):
        blocks = {index: opened(objects[id(value)]) for index, value in enumerate(values)}
        for index in order:
            blocks.pop(index).close()
            left = {name: value for index in blocks for name, value in values[index].items()}
            assert slots() == (left.get("allocator"), left.get("backend"), left.get("threads", 0))


def test_a_set_inside_a_block_lasts_as_long_as_that_block(slots):
    first = opened(tenon.use(threads=2))
    tenon.set_backend("cpu")
    second = opened(tenon.use(threads=3))
    tenon.set_threads(2)
    tenon.set_allocator("system")
    first.close()
    assert slots() == ("system", None, 2)
    second.close()
    assert slots() == EMPTY


def test_leaving_on_another_thread_says_so_and_is_made_good_later(slots):
    block = opened(tenon.use(threads=2))
    with ThreadPoolExecutor(1) as pool, pytest.raises(RuntimeError, match="left on another"):
        pool.submit(block.close).result()
    with tenon.use():
        pass
    assert slots() == EMPTY
