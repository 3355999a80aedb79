"""python -m toon"""

import sys

from toon.cli._main import main

if __name__ == "__main__":
    sys.exit(main())
