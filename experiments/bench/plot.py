"""The ratio to the best peer against the order, drawn by gnuplot."""

import subprocess
from pathlib import Path

from race import Result
from rows import ANISO

STYLE = """set terminal svg size 760,420 font "sans-serif,13" background "white"
set logscale xy 2
set xlabel "order d"
set ylabel "the best peer's time over aniso's"
set key outside right
set grid
set arrow from graph 0, first 1 to graph 1, first 1 nohead linewidth 2
"""
COLOURS = {"covariance": "#0072b2", "root": "#d55e00", "kl": "#009e73"}


def draw(results: list[Result], processor: str, path: Path) -> None:
    data, lines = "", []
    for number, curve in enumerate(dict.fromkeys(r.row.curve for r in results if r.row.curve)):
        points = [r for r in results if r.row.curve == curve]
        data += f"$data{number} << END\n" + "".join(
            " ".join(map(str, [r.row.problem.d, *r.ratio(r.best_peer(), ANISO)])) + "\n"
            for r in points) + "END\n"
        *batch, work = points[0].row.problem.work.split("-")
        lines.append(f'$data{number} using 1:3:2:4 with yerrorlines title "{curve}" linewidth 2 '
                     f'linecolor "{COLOURS[work]}" dashtype {2 if batch else 1} '
                     f"pointtype {6 if batch else 7} pointsize 0.6")
    title = f"One thread of {processor}".replace("'", "''")
    script = f"{STYLE}set title '{title}' noenhanced\n{data}plot {', '.join(lines)}\n"
    path.write_bytes(subprocess.run(["gnuplot"], input=script.encode(), check=True,
                                    stdout=subprocess.PIPE).stdout)
