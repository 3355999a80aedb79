"""Does a first page show an odd record, and what does one question cost beside every page?"""

import argparse
from pathlib import Path

from bench import odd_records, one_call
from bench.common import load_documents

_REPORTS = {"odd": odd_records.report, "questions": one_call.report}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.pages", description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="JSON files, or folders of them")
    parser.add_argument("--tokenizer", default="cl100k_base")
    parser.add_argument("--only", choices=_REPORTS)
    args = parser.parse_args()
    documents = load_documents(args.paths)
    for name in [args.only] if args.only else _REPORTS:
        _REPORTS[name](documents, args.tokenizer)


if __name__ == "__main__":
    main()
