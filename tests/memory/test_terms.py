import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.memory.stemming import shared_start, stem
from curator.memory.terms import terms
from curator.search.stopwords import STOPWORDS
from curator.transcripts import citing
from curator.transcripts.turn import Role, Turn


@pytest.mark.parametrize(
    "forms",
    ["query queries", "retry retries retried", "migrate migration", "run running", "user user's"],
)
def test_forms_of_a_word_are_one_term(forms):
    assert len(terms(forms)) == 1


@pytest.mark.parametrize("words", ["file fill", "string str", "plan plane"])
def test_different_words_are_different_terms(words):
    assert len(terms(words)) == 2


def test_stopwords_are_spelled_as_terms():
    assert terms("actually anything changes easy examples tried values 这个 ください") <= STOPWORDS


@given(
    st.text("abdilty", max_size=5), st.sampled_from("y ies ying ing bility ational ency".split())
)
def test_a_word_begins_with_its_stems_shared_start(start, ending):
    assert (start + ending).startswith(shared_start(stem(start + ending)))


def test_a_turn_is_cited_although_no_stem_is_spelled_in_it():
    turns = [Turn(Role.USER, "Hello", number=1), Turn(Role.USER, "Retry every query", number=2)]
    (citation,) = citing.cite(lambda: turns, [citing.CitationRequest("Queries are retried.")])
    assert citation.turn.number == 2


def test_stemming_loads_english_alone():
    script = "import sys; from curator.memory.stemming import stem; stem('a'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name.rpartition(".")[2] for name in modules if name.endswith("_stemmer")] == [
        "english_stemmer"
    ]
