"""Learning from users' own tables: what ``llpverify fit`` and ``llpverify predict`` call.

model = fit("rows.csv", bag="town", count="votes")  # A CSV file, a Parquet file or a DataFrame.
predict(model, "new.csv").to_pandas()
"""

from llpverify.tabular.fitting import fit
from llpverify.tabular.model import Model
from llpverify.tabular.predicting import Predictions, predict

__all__ = ["Model", "Predictions", "fit", "predict"]
