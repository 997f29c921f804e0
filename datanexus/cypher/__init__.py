"""Answers from the graph by vetted Cypher templates. The graph is opened only when one runs."""

from datanexus.answer import Answer
from datanexus.answer.question import Question
from datanexus.cypher.library import gives, template_problems
from datanexus.cypher.matching import Match, match
from datanexus.cypher.offers import offers
from datanexus.ontology import Ontology
from datanexus.stores import Stores

__all__ = ["Match", "answer_match", "gives", "match", "offers", "template_problems"]


def answer_match(matched: Match, question: Question, ontology: Ontology, stores: Stores) -> Answer:
    from datanexus.cypher.answering import answer

    return answer(matched, question, ontology, stores)
