"""`python -m kemproof`."""

import sys

from kemproof.cli.main import main

sys.exit(main())
