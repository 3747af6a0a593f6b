"""The results as Markdown."""

from measure import Result, Row

HEADING = "| Work | JDK | bootlayer | Faster by | JDK memory | bootlayer memory |\n|---|--:|--:|--:|--:|--:|"


def duration(seconds: float) -> str:
    units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)]
    name, size = next((unit for unit in units if seconds >= unit[1]), units[-1])
    return f"{seconds / size:.3g} {name}"


def memory(size: int | None) -> str:
    return "" if size is None else f"{size / 1e6:.1f} MB"


def line(row: Row, result: Result) -> str:
    jdk, ours = result.jdk, result.ours
    speedup = jdk.seconds / ours.seconds
    ratio = f"{speedup:.{2 if speedup < 1 else 1}f}x" if result.agreed else "**answers differ**"
    cells = [
        duration(jdk.seconds),
        duration(ours.seconds),
        ratio,
        memory(jdk.peak_bytes),
        memory(ours.peak_bytes),
    ]
    return f"| {row.work} | {' | '.join(cells)} |"
