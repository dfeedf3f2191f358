"""What followed the manual of an earlier release works with today's Tenon, and gives the same."""

import functools
import json
import re
import shutil
from pathlib import Path

import comparison
import embed_model
import manual
import numpy as np
import pytest
from release import listed_releases

RELEASES = listed_releases()
REASONS = ("corrected result: ", "now works: ", "upgrade step: ")
CPU_PLUGIN = "cpu plugin, "


def case_name(block, setting):
    return f"{block.name}, {setting}"


def block_cases(release):
    """Each block is run "rebuilt". Where its page builds programs, it is also run "as built"."""
    for blocks in release.pages.values():
        programs = [block for block in blocks if block.is_program and block.mark != "not run"]
        builds = any("pkg-config" in block.body for block in programs)
        for setting in ["rebuilt", "as built"] if builds else ["rebuilt"]:
            yield from ((block, setting) for block in programs)


@pytest.fixture
def release(request, run):
    if request.param.why_absent:
        pytest.skip(request.param.why_absent)
    request.param.build(run)
    return request.param


each_release = pytest.mark.parametrize(
    "release", RELEASES, ids=lambda release: release.version, indirect=True
)


@pytest.fixture(scope="module")
def outcomes_of(prefix, run, tmp_path_factory):
    @functools.cache
    def outcomes_of(release, page, setting):
        folder = tmp_path_factory.mktemp("page")
        if "examples" in page:  # an example's page is read in its folder
            home = "docs/examples" if page == "examples.md" else Path(page).parent
            shutil.copytree(release.tree / home, folder, dirs_exist_ok=True)
        variables = release.variables(setting, prefix)
        return manual.run_page(run, release.pages[page], folder, variables, comparison.PRELUDE)

    return outcomes_of


def expect_as_listed(release, name, difference):
    if name in release.differences:
        assert difference, f'"{name}" no longer differs: take it out of releases.toml'
    else:
        assert not difference, f'"{name}" differs from release {release.version}: {difference}'


def pytest_generate_tests(metafunc):
    if "block" in metafunc.fixturenames:
        cases = [
            pytest.param(
                *(release, block, setting),
                id=f"{release.version} {case_name(block, setting)}",
                marks=block.pytest_marks,
            )
            for release in RELEASES
            for block, setting in block_cases(release)
        ]
        absent = [pytest.param(each, None, None) for each in RELEASES if each.why_absent]
        metafunc.parametrize(["release", "block", "setting"], cases + absent, indirect=["release"])


def test_a_block_does_what_it_did(release, block, setting, outcomes_of):
    if block.reason_to_skip:
        pytest.skip(block.reason_to_skip)
    old = outcomes_of(release, block.page, "original")[block]
    assert old.status == 0, f"it fails on its own release:\n{old.printed}{old.errors}"
    new = outcomes_of(release, block.page, setting)[block]
    assert 0 <= new.status < 128, f"a crash is never expected:\n{new.errors}"
    expect_as_listed(release, case_name(block, setting), comparison.difference(old, new))


@each_release
def test_each_listed_difference_names_a_case_and_gives_a_reason(release):
    names = {case_name(*case) for case in block_cases(release)}
    for name, reason in release.differences.items():
        assert name in names or name.startswith(CPU_PLUGIN)
        assert reason.startswith(REASONS)


@each_release
@pytest.mark.parametrize("setting", ["as built", "rebuilt"])
def test_its_embed_example_equals_the_reference(release, setting, prefix, run, tmp_path):
    built_against = release.prefix if setting == "as built" else prefix
    example = embed_model.Example(release.tree, built_against, run, tmp_path)
    variables = release.variables(setting, prefix)
    # Were the library renamed, all that is "as built" would quietly go on with the release's own.
    assert f" => {prefix}/lib/" in run("ldd", example.program, env=variables).stdout
    example.check(variables)


def with_its_plugin(release, name, tenon_command):
    """The variables that put one of its plugins in the place of today's."""
    (path,) = release.prefix.rglob(f"tenon-{name}.so")
    variables = {"TENON_PLUGIN_PATH": path}
    plugins = json.loads(tenon_command("info", "--json", env=variables).stdout)["plugins"]
    assert [plugin["path"] for plugin in plugins if plugin["name"] == name] == [str(path)]
    return variables


def checked_cases(run, prefix, variables):
    command = [prefix / "bin" / "tenon", "check", "cpu", "--size", 1000, "--json"]
    result = run(*command, env=variables, status=None, timeout=1200)
    assert result.stdout, result.stderr
    return json.loads(result.stdout)["cases"]


@each_release
def test_its_cpu_plugin_conforms_but_for_the_listed_calls(release, prefix, run, tenon_command):
    cases = checked_cases(run, prefix, with_its_plugin(release, "cpu", tenon_command))
    failures = [case for case in cases if case["outcome"] == "failed"]
    for name in [name for name in release.differences if name.startswith(CPU_PLUGIN)]:
        pattern = re.compile(name.removeprefix(CPU_PLUGIN), re.DOTALL)
        others = [
            case
            for case in failures
            if not pattern.search(f"{case['name']} {case.get('input')} {case['detail']}")
        ]
        expect_as_listed(release, name, others != failures)
        failures = others
    assert failures == []

    # Today's checker may know more ops, but must not lose sight of any that the plugin has.
    def tried(cases):
        return {case["name"] for case in cases if case["outcome"] in ("passed", "failed")}

    ops = run(release.prefix / "bin" / "tenon", "info", "--json").stdout
    ops = {op["name"] for op in json.loads(ops)["ops"]}
    assert ops & tried(checked_cases(run, release.prefix, {})) - tried(cases) == set()


@each_release
@pytest.mark.parametrize("plugin", ["cpu", "openblas"])
def test_todays_embed_example_runs_on_its_plugin(release, plugin, embed, tenon_command):
    embed.check({**with_its_plugin(release, plugin, tenon_command), "TENON_BACKEND": plugin})


@each_release
def test_todays_generate_example_runs_on_its_cpu_plugin(release, generate, tenon_command):
    variables = {**with_its_plugin(release, "cpu", tenon_command), "TENON_BACKEND": "cpu"}
    generate.check(variables)
    generate.check_bits(4, variables)


DECOMPOSED = {
    "silu": lambda x: x / (1 + np.exp(-x)),
    "log_softmax": lambda x: x - np.log(np.exp(x).sum(-1, keepdims=True)),
}


@each_release
@pytest.mark.parametrize("op", DECOMPOSED)
def test_a_decomposed_op_runs_on_its_cpu_plugin(release, op, tenon_command, tmp_path):
    variables = with_its_plugin(release, "cpu", tenon_command)
    variables |= {"TENON_BACKEND": "cpu", "TENON_STRICT": 1}
    given, result = tmp_path / "given.npy", tmp_path / "result.npy"
    for dtype in (np.float16, np.float32, np.float64):
        x = np.random.default_rng(1).uniform(-8, 8, (37, 3)).astype(dtype).T
        np.save(given, x)
        tenon_command("run", op, given, "-o", result, env=variables)
        bound = 8 * np.finfo(dtype).eps
        expected = DECOMPOSED[op](x.astype(np.float64))
        np.testing.assert_allclose(np.load(result), expected, rtol=bound, atol=bound)


STORED_DTYPES = [np.dtype(code) for code in "?bhilBHILefdFD"]


@each_release
@pytest.mark.parametrize("dtype", STORED_DTYPES, ids=str)
def test_a_file_that_its_command_wrote_opens_whole(release, dtype, run, tenon_command, tmp_path):
    values = np.random.default_rng(1).uniform(0, 100, (2, 3, 4))
    values = (values + 1j / values if dtype.kind == "c" else values - values.min()).astype(dtype)
    given, stored, read = (tmp_path / f"{name}.npy" for name in ("given", "stored", "read"))
    for array in (values, values.T, values[0, 0, 0], values[:, :0]):
        np.save(given, array)
        run(release.prefix / "bin" / "tenon", "run", "copy", given, "-o", stored)
        tenon_command("run", "copy", stored, "-o", read)
        np.testing.assert_array_equal(np.load(read), array, strict=True)
