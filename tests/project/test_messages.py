import re
from pathlib import Path
from string import Formatter

import pytest

import datanexus
from datanexus.messages import catalogue

SOURCE = Path(datanexus.__file__).parent
TOPICS = sorted({path.stem for path in SOURCE.glob("messages/*/*.toml")})
CODE = "\n".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py"))


def placeholders(language, topic):
    texts = catalogue(language, topic)
    return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in texts.items()}


@pytest.mark.parametrize("topic", TOPICS)
def test_both_languages_say_the_same_things(topic):
    assert placeholders("ko", topic) == placeholders("en", topic)


def test_every_message_that_the_code_names_exists():
    named = re.findall(rf'(?:say|tell|Message|Error|Refusal)\(\s*"({"|".join(TOPICS)})\.(\w+)"', CODE)
    assert len(named) > 300
    assert [(topic, key) for topic, key in named if key not in catalogue("en", topic)] == []
