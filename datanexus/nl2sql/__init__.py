"""SQL that the compiler did not write: a model's, a person's, or a verified question's."""

from datanexus.answer import Answer
from datanexus.answer.question import Question
from datanexus.ontology import Ontology
from datanexus.stores import Stores


def answer(question: Question, ontology: Ontology, stores: Stores) -> Answer:
    """The model's answer, or why there is none. Vanna takes seconds to import, so it loads only now."""
    from datanexus.nl2sql.answering import by_model

    return by_model(question, ontology, stores)
