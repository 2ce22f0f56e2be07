"""The results as Markdown tables."""

from typing import Any

from pictures import duration

Results = dict[str, dict[str, Any]]  # by case: its `setting`, `runs` and `targets`


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join("| " + " | ".join(cells) + " |\n" for cells in lines)


def target_cells(row: dict[str, Any]) -> list[str]:
    return [f"`{row['case']}`", row["what"], f"{row['value']:.3g}", row["target"], row["verdict"]]


def run_cells(row: dict[str, Any]) -> list[str]:
    formats = {"mean_strain": ".2%", "peak_strain": ".0%", "crossings": ","}
    quality = [format(row[key], spec) if key in row else "" for key, spec in formats.items()]
    return [f"`{row['case']}`", row["program"], duration(row["seconds"]), *quality, row["note"]]


def markdown(results: Results) -> str:
    cases_of: dict[str, list[str]] = {}
    for case, result in results.items():
        cases_of.setdefault(result["setting"], []).append(f"`{case}`")
    return "\n".join(
        [
            table(
                ["Case", "Figure", "Measured", "Target", "Verdict"],
                [target_cells(row) for result in results.values() for row in result["targets"]],
            ),
            table(
                ["Case", "Program", "Time", "Mean strain", "Peak strain", "Crossings", "Notes"],
                [run_cells(row) for result in results.values() for row in result["runs"]],
            ),
            table(["Cases", "Measured with"], [[", ".join(c), s] for s, c in cases_of.items()]),
        ]
    )
