import numpy as np

from llpverify.algorithms.paper import BagStream


def test_the_search_reads_the_first_ten_million_rows():
    batch = np.zeros((100_000, 10, 1))
    stream = BagStream(lambda: [batch] * 12, (1_200_000, 10, 1), k=3)
    assert stream.projections(np.ones(1)).size == 10**7
