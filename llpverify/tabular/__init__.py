"""Learning from users' own tables: what ``llpverify fit``, ``predict`` and ``rates`` call."""

from llpverify.tabular.fitting import fit
from llpverify.tabular.groups import Rates, rates
from llpverify.tabular.model import Model
from llpverify.tabular.predicting import predict
from llpverify.tabular.writing import Predictions

__all__ = ["Model", "Predictions", "Rates", "fit", "predict", "rates"]
