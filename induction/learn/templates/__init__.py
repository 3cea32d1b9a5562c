"""Telling a site's templates apart: in the sample, and on the pages that `apply` reads."""
