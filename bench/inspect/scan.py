"""Prints the tasks whose transcripts hold a text, by Scout's pattern scanner."""

import json
import sys

from inspect_scout import Scanner, Transcript, grep_scanner, scan, scan_results_df, scanner, transcripts_from


@scanner(messages="all")
def holds_text(text: str) -> Scanner[Transcript]:
    return grep_scanner(text)


if __name__ == "__main__":
    folder, text = sys.argv[1:]
    status = scan([holds_text(text)], transcripts_from(folder), scans="scans", display="none", fail_on_error=True)
    [results] = scan_results_df(status.location, exclude_columns=["input"]).scanners.values()
    flagged = results[results["value"] > 0]["transcript_task_id"]
    print(json.dumps({"scanned": len(results), "tasks": sorted(flagged)}))
