"""Statements that no check can decide, each with the reason."""

from llpverify.verification import untestable

UNTESTABLE = [
    untestable(
        "definition-H.1",
        "Definition H.1",
        "A definition. The claims of erratum F1 draw their bags from this oracle.",
    ),
    untestable(
        "bounds-on-the-kappas",
        "Definition 4.3, Definition C.3",
        "The bounds listed with these definitions, and their constants K_i, are missing from our "
        "copy. The quantities themselves have claims.",
    ),
    untestable(
        "constant-of-theorem-D.1",
        "Theorem D.1",
        "That C0 ≤ 1000 serves all halfspaces in every dimension is a supremum that no finite "
        "search reaches. The claim theorem-D.1 tests C0 = 1 on a finite family.",
    ),
    untestable(
        "proof-of-theorem-2.2",
        "Theorem 2.2",
        "Theorems D.1 and D.2 give 4(ε + deviation) and not 4ε. That is a gap in the reasoning, "
        "with no false inequality to exhibit; the claim theorem-D.2-sharp closes it.",
        erratum="P4",
    ),
    untestable(
        "one-label-bags",
        "Section 1",
        "That ordinary PAC learning covers k = 0 and k = q is informal. It needs bags of both "
        "kinds, which no single oracle gives (see errata F7 and F9).",
    ),
    untestable(
        "experimental-values",
        "Section 6, Appendix F",
        "The tables are missing from our copy, so there is no number to compare with. "
        "`llpverify reproduce` reruns the experiments and reports on each trend in the text.",
    ),
    untestable(
        "cited-results",
        "Section 1, Section 1.1, Section 1.3",
        "NP-hardness, the rate for q = 1 and the related work are cited from other papers. "
        "The guarantees of the two SDP baselines do have claims.",
    ),
]
