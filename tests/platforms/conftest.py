import pytest
from machines import WINE_HOME


@pytest.fixture(autouse=True, scope="session")
def a_home_for_wine():
    WINE_HOME.mkdir(parents=True, exist_ok=True)
