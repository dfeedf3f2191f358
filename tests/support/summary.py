"""Counts what passed, failed and was skipped, and shows each skip with its reason."""

import argparse
import ast
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

UNAVOIDABLE = Path(__file__).with_name("unavoidable-skips.txt")
NAMES_SHOWN = 3


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add_check_log(self, path: Path) -> None:
        """The output of a C suite, with the lines of skip_test and report_skip."""
        log = path.read_text(errors="replace")
        for counts in re.findall(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", log):
            checks, failures, errors = map(int, counts)
            self.passed += checks - failures - errors
            self.failed += failures + errors
        for is_test, name, reason in re.findall(r"^skipped (test )?(.*?): (.*)$", log, re.M):
            self.passed -= bool(is_test)
            self.skipped[reason].append(f"{path.stem}: {name}")

    def add_pytest_report(self, path: Path) -> None:
        for case in ElementTree.parse(path).iter("testcase"):
            if (skip := case.find("skipped")) is not None:
                reason = skip.attrib["message"]
                if reason == "collection skipped":  # a whole file; the text is (path, line, reason)
                    reason = ast.literal_eval(str(skip.text))[2].removeprefix("Skipped: ")
                self.skipped[reason].append(case.attrib["name"])
            elif case.find("failure") is None and case.find("error") is None:
                self.passed += 1
            else:
                self.failed += 1


def is_unavoidable(reason: str) -> bool:
    patterns = [line for line in UNAVOIDABLE.read_text().splitlines() if line[:1] not in ("", "#")]
    return any(re.search(pattern, reason) for pattern in patterns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strict", action="store_true", help="fail on an avoidable skip")
    parser.add_argument("files", nargs="+", type=Path, help="C suites' .log, and pytest's .xml")
    arguments = parser.parse_args()

    tally = Tally()
    for path in arguments.files:
        (tally.add_pytest_report if path.suffix == ".xml" else tally.add_check_log)(path)
    for reason, names in sorted(tally.skipped.items()):
        more = ", ..." * (len(names) > NAMES_SHOWN)
        print(f"{len(names):4} skipped: {reason} ({', '.join(names[:NAMES_SHOWN])}{more})")
    skipped = sum(map(len, tally.skipped.values()))
    print(f"{tally.passed} passed, {tally.failed} failed, {skipped} skipped", flush=True)

    avoidable = [reason for reason in tally.skipped if not is_unavoidable(reason)]
    if arguments.strict and avoidable:
        sys.exit(
            "These are no reasons to skip a test here:\n"
            + "".join(f"  {reason}\n" for reason in avoidable)
            + "Make the task install what is missing. If nothing can be installed that would help, "
            f"add the reason to {UNAVOIDABLE}."
        )
    sys.exit(tally.failed > 0)


if __name__ == "__main__":
    main()
