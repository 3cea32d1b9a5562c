"""`python -m tests.jobs.loopback_dask ARGUMENTS` is the `dask` command, kept to loopback."""

import distributed.utils
from dask.__main__ import main

# Dask can learn its own address by routing towards a public one.
distributed.utils._get_ip = lambda *_, **__: "127.0.0.1"

if __name__ == "__main__":
    main()
