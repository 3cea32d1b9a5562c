from tests.sites.bundled import CORPORA, SITES
from tests.sites.sample import write

for name, samples in SITES.items():
    write(CORPORA / name, samples)
