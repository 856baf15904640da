import pytest

from tests.authoring.project import Project


@pytest.fixture
def project(write):
    """`project(text)` writes main.xml and opens its folder."""
    return lambda text, **options: Project(write("main.xml", text), **options)
