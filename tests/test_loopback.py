"""The events are only announced here; no socket is opened."""

import sys

import pytest

from tests import loopback


@pytest.mark.parametrize(
    "event", [("socket.connect", None, ("192.0.2.1", 80)), ("socket.getaddrinfo", "a.test", 80, 0, 0, 0)]
)
def test_no_test_can_reach_another_host(event):
    with pytest.raises(PermissionError, match="only loopback"):
        sys.audit(*event)
    loopback.refused.clear()
