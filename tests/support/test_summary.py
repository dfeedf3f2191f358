"""A skip is never counted as a pass, and CI accepts only those that it cannot avoid."""

import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent

SUITE = """
#include "support.h"
START_TEST(passes) {} END_TEST
START_TEST(is_left_out) { skip_test("it needs a GPU"); ck_abort(); } END_TEST
int main(void) {
    Suite *suite = suite_create("sample");
    TCase *tests = tcase_create("sample");
    tcase_add_test(tests, passes);
    tcase_add_test(tests, is_left_out);
    suite_add_tcase(suite, tests);
    report_skip("avx512", "this CPU lacks it");
    return run_suite(suite);
}
"""


@pytest.fixture
def summary(run):
    return lambda *words, **options: run(sys.executable, HERE / "summary.py", *words, **options)


def test_a_skipped_c_test_is_counted_and_shown_as_skipped(summary, prefix, run, tmp_path):
    (tmp_path / "sample.c").write_text(SUITE)
    search = {"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", "tenon", "check", env=search).stdout.split()
    run("cc", "-D_GNU_SOURCE", f"-I{HERE}", "sample.c", HERE / "support.c", *flags, cwd=tmp_path)
    (tmp_path / "sample.log").write_text(run(tmp_path / "a.out").stdout)
    assert summary("--strict", tmp_path / "sample.log").stdout.splitlines() == [
        "   1 skipped: it needs a GPU (sample: is_left_out)",
        "   1 skipped: this CPU lacks it (sample: avx512)",
        "1 passed, 0 failed, 2 skipped",
    ]


@pytest.mark.parametrize("indent", ["", "    "], ids=["a whole file", "one test"])
def test_a_skip_for_want_of_a_package_fails_only_when_strict(summary, run, tmp_path, indent):
    start = "import pytest\ndef test_one():\n    pass\n"
    (tmp_path / "test_sample.py").write_text(f"{start}{indent}pytest.importorskip('absent')\n")
    run(sys.executable, "-m", "pytest", "--junitxml=report.xml", cwd=tmp_path, status=None)
    assert "0 passed, 0 failed, 1 skipped" in summary(tmp_path / "report.xml").stdout
    assert "'absent'" in summary("--strict", tmp_path / "report.xml", status=1).stderr
