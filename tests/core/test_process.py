"""What takes a process of its own: where the library is, how it is opened, and on which CPU."""

import math
import os
import platform
import pwd
import shutil
import tempfile
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@pytest.fixture(scope="module")
def includes(source):
    return [f"-I{source / 'include'}", f"-I{source / '.cache/dlpack/include'}"]


@pytest.fixture(scope="module")
def late_host(tmp_path_factory, includes, run):
    """A program that opens the library it is given, adds two vectors and says with what."""
    program = tmp_path_factory.mktemp("late") / "late_host"
    run("cc", "-D_GNU_SOURCE", *includes, HERE / "late_host.c", "-o", program)
    return program


def copy_installation(prefix, folder):
    shutil.copytree(prefix / "lib", folder / "lib", symlinks=True)
    return folder / "lib" / "libtenon.so"


def test_a_moved_tree_opened_with_rtld_local_finds_its_own_plugins(
    prefix, late_host, run, tmp_path
):
    library = copy_installation(prefix, tmp_path / "moved here")
    output = run(late_host, library).stdout
    assert "sum=5" in output
    assert f"path={library.parent / 'tenon' / 'tenon-cpu.so'}" in output


def test_a_relative_path_and_a_link_to_the_library_work_too(prefix, late_host, run, tmp_path):
    (tmp_path / "link.so").symlink_to(prefix / "lib" / "libtenon.so")
    assert "sum=5" in run(late_host, "./link.so", cwd=tmp_path).stdout


@pytest.fixture
def build_host(prefix, includes, run, tmp_path):
    """Builds a program that links Tenon and nothing else."""

    def build(text, *flags):
        link = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-ltenon"]
        run("cc", *flags, *includes, "-xc", "-", *link, "-o", tmp_path / "host", input=text)
        return tmp_path / "host"

    return build


FORKING_HOST = r"""#include <dlfcn.h>
    #include <pthread.h>
    #include <stdatomic.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/wait.h>
    #include <tenon/tenon.h>
    #include <unistd.h>
    static atomic_int opening, forked, pauses;
    static const char *slow_name;
    void *dlopen(const char *name, int flags) {
        opening = name && strstr(name, slow_name);
        while (opening && !forked && pauses-- > 0)
            usleep(10000);
        void *library = ((void *(*)(const char *, int))dlsym(RTLD_NEXT, "dlopen"))(name, flags);
        opening = 0;
        return library;
    }
    static void *sine(void *x) {
        tenon_tensor *y;
        return tenon_add(x, x, &y) == TENON_OK && tenon_sin(x, &y) == TENON_OK ? y : NULL;
    }
    int main(int argc, char **argv) {
        alarm(20);
        slow_name = argv[1];
        pauses = atoi(argv[2]);
        tenon_tensor *x;
        pthread_t thread;
        if (tenon_scalar((DLDataType){kDLFloat, 64, 1}, 1e22, &x) ||
            pthread_create(&thread, NULL, sine, x))
            return 1;
        while (!opening)
            usleep(100);
        pid_t child = fork();
        forked = 1;
        if (child == 0) {
            puts(opening ? "during" : "after");
            printf("%.9f\n", *(double *)tenon_dltensor(sine(x))->data);
            return 0;
        }
        int status;
        void *result;
        return waitpid(child, &status, 0) < 0 || status || pthread_join(thread, &result) || !result;
    }"""


@pytest.mark.parametrize(("pauses", "moment"), [("20", "after"), ("1000000", "during")])
def test_fork_waits_for_a_thread_that_is_opening_a_plugin_but_not_for_ever(
    build_host, run, pauses, moment
):
    host = build_host(FORKING_HOST, "-D_GNU_SOURCE", "-pthread")
    assert run(host, "tenon-cpu.so", pauses).stdout.split() == [moment, f"{math.sin(1e22):.9f}"]


def test_a_host_at_a_fixed_address_is_refused_tenons_own_dlpack_allocator(build_host, run):
    text = """#include <tenon/tenon.h>
              int main(void) {
                  const tenon_allocator *out;
                  return tenon_allocator_from_dlpack(kDLCPU, tenon_dlpack_allocate, &out);
              }"""
    run(build_host(text, "-fno-pic", "-no-pie"), status=1)


def test_without_its_plugin_the_error_lists_the_folders(prefix, late_host, run, tmp_path):
    library = copy_installation(prefix, tmp_path)
    (library.parent / "tenon" / "tenon-cpu.so").unlink()
    error = run(late_host, library, env={"TENON_PLUGIN_PATH": tmp_path}, status=1).stderr
    assert f"{tmp_path}," in error
    assert str(library.parent / "tenon") in error


def test_it_loads_into_a_process_whose_static_tls_is_used_up(prefix, late_host, run, tmp_path):
    hogs = []
    for size in (1024, 128, 8):
        text = f"""__thread char space[{size}] __attribute__((tls_model("initial-exec")));
                   char *use(void) {{ return space; }}"""
        run("cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "hog.so", input=text)
        hogs += [shutil.copy(tmp_path / "hog.so", tmp_path / f"{size}-{i}.so") for i in range(40)]
    output = run(late_host, prefix / "lib" / "libtenon.so", *hogs).stdout
    assert f"refused={hogs[-1]}" in output, "the libraries did not use up the static TLS"
    assert "sum=5" in output


@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="needs qemu-user")
@pytest.mark.skipif(platform.machine() != "x86_64", reason="AVX is x86-64's")
def test_a_cpu_with_no_avx_runs_the_baseline_kernels(prefix, late_host, run):
    command = ["qemu-x86_64", "-cpu", "qemu64", late_host, prefix / "lib" / "libtenon.so"]
    output = run(*command).stdout
    assert "sum=5" in output
    assert "baseline" in output
    assert "TENON_CPU_ISA" in run(*command, env={"TENON_CPU_ISA": "avx2"}, status=1).stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another user")
def test_a_set_uid_program_ignores_the_variables(prefix, late_host, run):
    """The program belongs to `nobody`, so it gives no rights to anyone."""
    variables = {"TENON_ALLOCATOR": "system", "TENON_LOG": "trace", "TENON_CPU_CACHE": "bad"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if os.statvfs(folder).f_flag & os.ST_NOSUID:
            pytest.skip("the temporary folder is mounted nosuid")
        folder.chmod(0o755)
        library = copy_installation(prefix, folder)
        program = Path(shutil.copy(late_host, folder))
        (folder / "tenon-planted.so").write_text("not a plugin")
        variables["TENON_PLUGIN_PATH"] = name
        plain = run(program, library, env=variables, status=1)
        assert "planted" in plain.stdout
        assert "TENON_CPU_CACHE" in plain.stderr

        os.chown(program, pwd.getpwnam("nobody").pw_uid, -1)
        program.chmod(0o4755)
        secure = run(program, library, env=variables, status=None)
    if "secure=0" in secure.stdout:
        pytest.skip("this process may not change its user")
    assert "sum=5" in secure.stdout
    assert "planted" not in secure.stdout
    assert "source=environment" not in secure.stdout
    assert secure.stderr == ""


CHROOTING_HOST = r"""#include <stdio.h>
    #include <tenon/plugin.h>
    #include <unistd.h>
    static int softmax(void) {
        static double values[2][2] = {{0, 1}, {1e22, 1e22}};
        DLTensor view = {values, {kDLCPU, 0}, 2, {kDLFloat, 64, 1}, (int64_t[]){2, 2}, NULL, 0};
        tenon_tensor *x, *y;
        if (tenon_wrap(&view, 0, (tenon_hold){0}, &x) || tenon_softmax(x, 1, &y))
            return fprintf(stderr, "%s\n", tenon_last_error());
        return printf("%.9f\n", *(double *)tenon_dltensor(y)->data) < 0;
    }
    int main(int argc, char **argv) {
        return tenon_init() ? 1 : chroot(argv[1]) ? 77 : softmax() != 0;
    }"""


def test_after_init_an_op_needs_no_file(build_host, run, tmp_path):
    (tmp_path / "empty").mkdir()
    result = run(build_host(CHROOTING_HOST), tmp_path / "empty", status=None)
    if result.returncode == 77:
        pytest.skip("only root may call chroot")
    assert (result.stderr, result.stdout) == ("", f"{1 / (1 + math.e):.9f}\n")


def test_a_workers_stack_is_not_used_up_by_the_hosts_thread_local_variables(build_host, run):
    text = """#include <stdatomic.h>
              #include <tenon/plugin.h>
              #include <unistd.h>
              _Thread_local char ballast[3 << 20];
              static atomic_int arrived;
              static void task(void *ctx, int64_t index, int32_t worker) {
                  volatile char frame[900 << 10];
                  for (int i = sizeof frame - 1; i > 0; i -= 1024)
                      frame[i] = ballast[i];
                  for (arrived++; arrived < 2;)
                      usleep(100);
              }
              int main(void) {
                  alarm(60);
                  tenon_host_services()->parallel_for(2, 2, task, NULL);
              }"""
    run(build_host(text))


def test_a_host_whose_main_thread_libgomp_has_bound_keeps_its_thread_count(build_host, run):
    text = """#include <omp.h>
              #include <stdio.h>
              #include <tenon/tenon.h>
              int main(void) {
                  printf("%d %d", omp_get_num_places() > 0, tenon_get_threads());
              }"""
    host = build_host(text, "-fopenmp")
    _, unbound = run(host).stdout.split()
    assert run(host, env={"OMP_PROC_BIND": "true"}).stdout.split() == ["1", unbound]
