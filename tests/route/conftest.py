import pytest

from tests.route.support import Routing


@pytest.fixture
def route(fake, configure):
    configure("router.enabled = true")
    return Routing(fake)
