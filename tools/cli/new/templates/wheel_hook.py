"""Builds the plugin with make, and adds it to the wheel."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PLUGIN = "tenon-PLUGIN_NAME.so"
PACKAGE = "tenon_plugin_word"


class PluginHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # pip hides the installed packages from a build with these, and Tenon may be among them.
        hiding = ("PYTHONPATH", "PYTHONNOUSERSITE")
        variables = {name: value for name, value in os.environ.items() if name not in hiding}
        variables["PYTHON"] = sys.executable
        subprocess.run(["make", PLUGIN], cwd=self.root, env=variables, check=True)

        # The plugin suits one platform, and any Python.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
        if version == "editable":
            # Python will find the package in this folder. Through a link it sees each later `make`.
            link = Path(self.root, PACKAGE, PLUGIN)
            link.unlink(missing_ok=True)
            link.symlink_to(Path("..", PLUGIN))
        else:
            build_data["force_include"][PLUGIN] = f"{PACKAGE}/{PLUGIN}"
