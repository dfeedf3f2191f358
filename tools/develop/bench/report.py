"""Turns outcomes into lines, a Markdown table and a chart."""

import importlib
from pathlib import Path

from . import peers
from .harness import Outcome

CHART_ROWS = (
    "c-add-into",
    "python-add",
    "add-4Ki",
    "add-16Mi",
    "select-256Ki",
    "add-transposed",
    "exp-256Ki",
    "softmax",
    "fused-256Ki",
    "fused-compiled-256Ki",
    "matmul-cpu-2048",
    "encoder-1x32-onnx",
    "encoder-16x128-onnx",
    "attention-2048",
    "conv-resnet-3x3-14",
    "conv-mobile-1x1-56",
    "smollm2-prompt-4",
    "smollm2-generate-4",
)


def quantity(outcome: Outcome, name: str) -> str:
    value = outcome.medians[name]
    if outcome.unit == "B":
        return f"{value / 1000:,.0f} KB"
    if outcome.unit == "":
        return f"{value:.4g}"
    if outcome.tokens:
        return f"{outcome.tokens / value:.0f} tokens/s"
    if outcome.flops > 1e6:
        return f"{outcome.flops / value / 1e9:.0f} GFLOP/s"
    scale, unit = (1e9, "ns") if value < 1e-6 else (1e6, "µs") if value < 1e-3 else (1e3, "ms")
    return f"{value * scale:.3g} {unit}"


def is_met(outcome: Outcome) -> bool:
    if outcome.limit_ratio is not None:
        if outcome.enough_of_limit and outcome.limit_ratio >= outcome.enough_of_limit:
            return True
        if outcome.least_of_limit and outcome.limit_ratio < outcome.least_of_limit:
            return False
    return outcome.ratio is not None and outcome.ratio >= outcome.target


def ratio_text(outcome: Outcome) -> str:
    if outcome.ratio is None or outcome.spread is None:
        return "no peer"
    text = f"{outcome.ratio:.2f}x ({outcome.spread[0]:.2f} to {outcome.spread[1]:.2f})"
    if outcome.limit_ratio is not None:
        text += f", {outcome.limit_ratio:.2f}x the {outcome.limit}"
    return text


def line(outcome: Outcome) -> str:
    times = ", ".join(f"{name} {quantity(outcome, name)}" for name in outcome.medians)
    verdict = "met  " if is_met(outcome) else "SHORT"
    return (
        f"{outcome.key:<25} {outcome.threads:>2}  {ratio_text(outcome):<26} "
        f"{outcome.target:>4g}x {verdict} {'; '.join([times, *outcome.notes])}"
    )


def table(outcomes: list[Outcome]) -> str:
    lines = [
        "| Work | Threads | Tenon | Fastest peer | Limit | Ratio (quartiles) | Target |",
        "|---|--:|--:|---|---|---|--:|",
    ]
    for each in outcomes:
        peer, limit = (
            f"{name} {quantity(each, name)}" if name else ""
            for name in (each.fastest_peer, each.limit)
        )
        ratio = ratio_text(each) + ("" if is_met(each) else " **short**")
        cells = [each.title, each.threads, quantity(each, "Tenon"), peer, limit, ratio]
        lines.append("| " + " | ".join(map(str, cells)) + f" | {each.target:g}x |")
    return "\n".join(lines) + "\n"


def draw_chart(outcomes: list[Outcome], path: Path) -> None:
    shown = [each for each in outcomes if each.key in CHART_ROWS and each.threads == 1]
    ratios = [each.ratio or 0.0 for each in shown]
    matplotlib = peers.module("matplotlib", "matplotlib")
    if not matplotlib or not shown:
        return
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "tenon", "font.size": 10})
    figure = importlib.import_module("matplotlib.figure").Figure(
        figsize=(8, 0.9 + 0.3 * len(shown)), layout="constrained"
    )
    axes = figure.subplots()
    labels = [f"{each.title.replace('`', '')} ({each.fastest_peer})" for each in shown]
    colours = ["#2b6cb0" if ratio >= 1 else "#c05621" for ratio in ratios]
    bars = axes.barh(labels, [ratio - 1 for ratio in ratios], left=1, color=colours)
    axes.bar_label(bars, [f"{ratio:.2g}x" for ratio in ratios], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(0.6, 1.6 * max(ratios)))
    axes.set_xticks([1, 2, 5, 10], ["1x", "2x", "5x", "10x"])
    axes.set_xlabel("Tenon's speed over that of the peer in brackets, one thread")
    axes.minorticks_off()
    axes.invert_yaxis()
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
