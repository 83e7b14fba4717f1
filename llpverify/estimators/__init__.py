"""scikit-learn classifiers that learn from bags, thin over ``llpverify.algorithms``."""
