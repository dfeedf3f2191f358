"""What the command says of mistaken settings, and of plugins that are absent or crash."""

import shutil

import pytest

CRASHING = """#include <stdlib.h>
    #include <tenon/plugin.h>
    static int recurse(volatile int depth) { return depth < 0 ? 0 : recurse(depth + 1) + depth; }
    __attribute__((constructor)) static void construct(void) { CONSTRUCT; }
    static tenon_status init(const tenon_host *host) { INIT; return TENON_OK; }
    const tenon_plugin_def *tenon_plugin(void) {
        static const tenon_plugin_def def = {sizeof def, TENON_ABI_MAJOR, "bad", "1", init};
        return &def;
    }"""


@pytest.mark.parametrize(
    ("construct", "init"),
    [("", "*(volatile int *)0 = 1"), ("abort()", ""), ("", "exit(0)"), ("", "recurse(0)")],
)
def test_a_plugin_that_crashes_is_named_with_the_way_to_keep_it_out(
    shared_object, refusal, tenon_command, tmp_path, construct, init
):
    (tmp_path / "bad.c").write_text(CRASHING.replace("CONSTRUCT", construct).replace("INIT", init))
    plugin = shared_object(tmp_path / "bad.c", "tenon-bad.so")
    env = {"TENON_PLUGIN_PATH": plugin.parent}
    for arguments in (["info"], ["run", "neg", 1]):
        error = refusal(*arguments, env=env)
        assert str(plugin) in error and "TENON_SKIP_PLUGINS=tenon-bad.so" in error
    assert str(plugin) in tenon_command("info", env={**env, "TENON_SKIP_PLUGINS": "bad"}).stdout


@pytest.mark.parametrize(
    ("env", "meant"), [({"TENON_THREAD": 1}, "TENON_THREADS"), ({"TENON_BACKEND": "^cpuu"}, "cpu")]
)
def test_a_misspelt_setting_gets_a_suggestion(tenon_command, env, meant):
    suggestion = f'did you mean "{meant}"'
    for flags in ([], ["--env"]):
        assert suggestion in tenon_command("info", *flags, env=env).stdout
    result = tenon_command("run", "neg", 1, env=env)
    assert suggestion in result.stderr and "-1" in result.stdout


def test_only_info_mentions_a_variable_that_resembles_none(tenon_command):
    env = {"TENON_SERVICE_HOST": "x"}
    assert "TENON_SERVICE_HOST" in tenon_command("info", env=env).stdout
    assert tenon_command("run", "neg", 1, env=env).stderr == ""


def test_info_says_that_the_thread_count_is_openmps(tenon_command):
    words = " ".join(tenon_command("info", env={"OMP_NUM_THREADS": "7,2"}).stdout.split())
    assert "threads 7 environment from OMP_NUM_THREADS" in words


def test_info_fails_and_names_the_folders_if_there_is_no_plugin(run, prefix, tmp_path):
    ignore = shutil.ignore_patterns("tenon-*.so", "include", "share")
    tree = shutil.copytree(prefix, tmp_path / "tree", symlinks=True, ignore=ignore)
    assert str(tree / "lib" / "tenon") in run(tree / "bin" / "tenon", "info", status=1).stderr
