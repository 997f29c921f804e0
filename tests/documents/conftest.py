import pytest

from datanexus import Nexus
from tests.documents.samples import stocked
from tests.workspaces import write_workspace

GLOSSARY = """
:LateFee a skos:Concept ; skos:prefLabel "연체료"@ko , "late fee"@en ; skos:altLabel "지각비"@ko .
:Fine a skos:Concept ; skos:prefLabel "제재금"@ko ; skos:related :LateFee .
:Parks a skos:Concept ; skos:prefLabel "공원시설보호법"@ko , "Park Protection Act"@en ; skos:altLabel "숲지킴법"@ko .
"""


@pytest.fixture(scope="package")
def library(tmp_path_factory):
    """Shared, so not to be changed."""
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("library"), glossary=GLOSSARY)) as nexus:
        yield stocked(nexus)
