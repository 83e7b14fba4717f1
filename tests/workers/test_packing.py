import pickle

from hypothesis import strategies as st

from llpverify.verification import select
from llpverify.workers.packing import pack


def test_every_kind_of_strategy_can_be_sent_to_a_worker():
    nested = st.recursive(st.booleans(), st.lists)
    for strategy in [nested, *(claim.over for claim in select() if claim.over is not None)]:
        strategy.validate()
        pickle.loads(pack(strategy)).validate()
