import pytest

from tests.enforcer.shop import FILES


@pytest.fixture
def shop(open_workspace):
    return open_workspace(**FILES)
