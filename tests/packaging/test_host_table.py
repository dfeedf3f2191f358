"""The table that plugins get is whole, and its fields are the functions that their names say."""

import ctypes
import re


def test_every_service_is_there_and_is_the_public_function_of_its_name(prefix):
    header = (prefix / "include" / "tenon" / "host.h").read_text()
    declaration = header.split("} tenon_host;")[0].rsplit("typedef struct", 1)[1]
    names = re.findall(r"^    \w[\w *]*\(\*(\w+)\)", declaration, re.MULTILINE)
    library = ctypes.CDLL(str(prefix / "lib" / "libtenon.so"))
    table = ctypes.c_size_t * (1 + len(names))
    library.tenon_host_services.restype = ctypes.POINTER(table)
    size, *addresses = library.tenon_host_services().contents
    assert size == ctypes.sizeof(table)

    services = dict(zip(names, addresses, strict=True))
    assert [name for name in names if not services[name]] == []
    public = {
        name: ctypes.cast(library[f"tenon_{name}"], ctypes.c_void_p).value
        for name in names
        if hasattr(library, f"tenon_{name}") and name != "log"  # tenon_log is the logarithm.
    }
    assert "attrs_set_text" in public
    assert {name: services[name] for name in public} == public
