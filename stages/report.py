"""The results page, and the headline numbers of `dvc metrics show`."""

from pathlib import Path

from soulread.core.files import write_json, write_text
from soulread.core.machine import RECORDS
from soulread.reporting.machines import MACHINES_FILE, gather_machines
from soulread.reporting.report.page import headlines, render_report
from soulread.settings.schema import load_settings
from stages import run


def main() -> None:
    reports, settings = Path("reports"), load_settings()
    write_json(reports / MACHINES_FILE, gather_machines(RECORDS))
    write_json(reports / "metrics.json", headlines(reports, settings))
    write_text(reports / "index.html", render_report(reports, settings))


if __name__ == "__main__":
    run(main, recorded=False)
