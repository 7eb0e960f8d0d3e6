"""`python -m kemproof`."""

import sys

from kemproof.cli import main

sys.exit(main())
