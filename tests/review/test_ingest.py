from datetime import timedelta

import pytest

from curator.memory.model import Source
from tests.support import fakes


def test_a_final_full_stop_does_not_make_a_new_memory(propose):
    assert propose("Use yarn").id == propose("use  yarn.").id


@pytest.mark.parametrize(("one", "other"), [("Run git add", "Run git add ."), ("cd a", "cd a..")])
def test_dots_that_mean_something_do(propose, one, other):
    assert propose(one).id != propose(other).id


def test_a_source_dated_in_the_future_counts_as_of_now(propose, clock):
    memory = propose(source=Source(date=clock() + timedelta(days=400)))
    assert memory.created_at == clock()


def test_a_secret_typed_into_the_store_is_masked_before_it_is_listed(propose, home, run):
    propose("Use pnpm.")
    secret = fakes.github_token()
    home.store.write_text(home.store.read_text().replace("pnpm", secret))
    listed = run("list").output
    assert "Use [" in listed
    assert secret not in listed
